#pragma once

#include <llvm/Analysis/LoopAnalysisManager.h>

namespace lanewise::vectorize {

/// Whether an outermost loop with no loop in it is better vectorized as straight-line code.
bool isSmallNest(llvm::Loop &loop, llvm::LoopStandardAnalysisResults &analyses);

} // namespace lanewise::vectorize
