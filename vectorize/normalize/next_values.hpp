#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Simplifies what a loop carries to its next iteration, given that there is one.
class SimplifyNextValuesPass : public llvm::PassInfoMixin<SimplifyNextValuesPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace lanewise::vectorize
