#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Keeps a[best] in a variable beside best, so that an argmin has no load on its cycle.
class CarryChosenLoadPass : public llvm::PassInfoMixin<CarryChosenLoadPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace lanewise::vectorize
