#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Computes values that take turns, such as a sign, from the parity of the iteration.
class CloseAlternationsPass : public llvm::PassInfoMixin<CloseAlternationsPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace lanewise::vectorize
