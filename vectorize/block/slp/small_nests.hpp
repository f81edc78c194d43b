// Chooses the loop nests that are better vectorized as straight-line code.
#pragma once

#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace lanewise::vectorize {

/// Marks small outermost nests of constant trip counts for complete unrolling.
class MarkSmallNestsPass : public llvm::PassInfoMixin<MarkSmallNestsPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &manager,
                                     llvm::LoopStandardAnalysisResults &analyses,
                                     llvm::LPMUpdater &updater);
};

} // namespace lanewise::vectorize
