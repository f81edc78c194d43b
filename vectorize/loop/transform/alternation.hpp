#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Computes the phis that take turns from the parity of the iteration.
void closeAlternations(LoopPlan &plan);

} // namespace lanewise::vectorize
