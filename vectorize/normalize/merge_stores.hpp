#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Stores an element once, with no mask, if every path through an iteration stores it.
class MergeStoresPass : public llvm::PassInfoMixin<MergeStoresPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace lanewise::vectorize
