#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Rewrites innermost loops into forms that the loop vectorizer does better on. It leaves redundant
/// code behind, and so belongs ahead of GVN.
class ReshapeLoopsPass : public llvm::PassInfoMixin<ReshapeLoopsPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace lanewise::vectorize
