#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Takes the extensions off cycles that need none. It must run before those are classified.
void undoPromotions(LoopPlan &plan);

/// Computes each integer of a scheduled plan in the smallest lanes that give the same result.
void narrowTypes(LoopPlan &plan);

} // namespace lanewise::vectorize
