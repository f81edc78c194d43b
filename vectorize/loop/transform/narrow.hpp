#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// A narrow variable in a wide phi is extended again in each iteration. That changes nothing if
/// each value fits, and hides what its cycle is.
void dropRepeatedExtensions(LoopPlan &plan);

/// Computes each integer of a scheduled plan in the smallest lanes that give the same result.
void narrowTypes(LoopPlan &plan);

} // namespace lanewise::vectorize
