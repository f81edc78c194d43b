#pragma once

#include "vectorize/analysis/dependences.hpp"

namespace lanewise::vectorize {

/// Moves each store that a loop makes to one address in every iteration out past that loop, where
/// nothing in the loop depends on it. An accumulator in memory thus lives in a register.
void sinkStores(LoopPlan &plan, const Dependences &dependences);

} // namespace lanewise::vectorize
