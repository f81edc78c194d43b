#pragma once

#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace lanewise::vectorize {

/// Asks for the complete unrolling of loops too short or too odd to fill a vector, such as those
/// over channels or taps, so that the loop around them can be vectorized with plain accesses.
class MarkShortLoopsPass : public llvm::PassInfoMixin<MarkShortLoopsPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &manager,
                                     llvm::LoopStandardAnalysisResults &analyses,
                                     llvm::LPMUpdater &updater);
};

} // namespace lanewise::vectorize
