#pragma once

#include <llvm/Analysis/LoopAnalysisManager.h>

namespace lanewise::vectorize {

/// Whether some access of an innermost loop neither stays put nor goes from element to element.
bool takesStrides(const llvm::Loop &loop, llvm::ScalarEvolution &evolution);

/// Whether an outermost loop with no loop in it is better vectorized as straight-line code.
bool isSmallNest(llvm::Loop &loop, llvm::LoopStandardAnalysisResults &analyses);

} // namespace lanewise::vectorize
