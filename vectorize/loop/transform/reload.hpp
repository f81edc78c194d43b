#pragma once

#include "vectorize/analysis/dependences.hpp"

namespace lanewise::vectorize {

/// Where it helps, loads the previous element again in place of a `Delay` of its load.
void reloadDelays(LoopPlan &plan, const Dependences &dependences);

} // namespace lanewise::vectorize
