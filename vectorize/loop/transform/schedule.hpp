#pragma once

#include "vectorize/analysis/dependences.hpp"

namespace lanewise::vectorize {

/// Orders the body so that each recipe can run for all lanes before the next one starts, with the
/// exits first. What remains cyclic becomes a serial cycle, or lowers `maxLanes`.
llvm::Error schedule(LoopPlan &plan, const Dependences &dependences);

} // namespace lanewise::vectorize
