#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Drops each `Repair` of NaNs that a sum would show after the loop, if the loop can be repeated.
void leaveRepairsToSums(LoopPlan &plan);

/// Whether a repair is made only where this one of its usual values is NaN.
bool mendsOnlyNaN(const Repair &repair, const Recipe *usual);

} // namespace lanewise::vectorize
