#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Gives constant indices to the small arrays that live for one iteration of a loop, so that SROA
/// can put them in registers and each lane has its own.
class ExpandPrivateArraysPass : public llvm::PassInfoMixin<ExpandPrivateArraysPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace lanewise::vectorize
