#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Spells out the conversions around arithmetic on `_Float16`, for a CPU that only converts it.
void widenHalves(LoopPlan &plan);

} // namespace lanewise::vectorize
