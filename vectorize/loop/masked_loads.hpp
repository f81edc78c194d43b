#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Keeps InstCombine from moving a masked load past a store.
class PinMaskedLoadsPass : public llvm::PassInfoMixin<PinMaskedLoadsPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

} // namespace lanewise::vectorize
