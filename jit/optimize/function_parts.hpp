#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::jit {

/// Moves the loops of a function that has very many into internal functions that have few.
struct SplitFunctionsPass : llvm::PassInfoMixin<SplitFunctionsPass> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

} // namespace lanewise::jit
