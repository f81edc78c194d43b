#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Computes each integer of a scheduled plan in the smallest lanes that give the same result.
void narrowTypes(LoopPlan &plan);

} // namespace lanewise::vectorize
