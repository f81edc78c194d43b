#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Replaces the bounds checks in a nest with one guard ahead of it.
class HoistBoundsChecksPass : public llvm::PassInfoMixin<HoistBoundsChecksPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace lanewise::vectorize
