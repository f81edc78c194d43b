#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// In a loop that computes with vectors, makes a `Scan` of each vector that gathers terms. Refuses
/// the loop unless lowering can widen all the rest.
llvm::Error prepareWideLanes(LoopPlan &plan);

} // namespace lanewise::vectorize
