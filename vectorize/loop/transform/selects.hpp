#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Where constants stand in for a function of a float beyond some limits, clamps the float.
void sinkClamps(LoopPlan &plan);

/// Rounds and converts a float in one instruction.
void fuseRoundings(LoopPlan &plan);

/// Where both arms of a select do the same work, selects their inputs and does it once.
void mergeArms(LoopPlan &plan);

} // namespace lanewise::vectorize
