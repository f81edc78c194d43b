#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Takes apart the small structures that loops copy, pass or return whole, since a lane holds one
/// number.
class SplitSmallStructsPass : public llvm::PassInfoMixin<SplitSmallStructsPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace lanewise::vectorize
