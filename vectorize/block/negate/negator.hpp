// Lanewise's negator, as an LLVM function pass.
#pragma once

#include "vectorize/block/lanes/straight_line.hpp"

namespace lanewise::vectorize {

/// Removes negations, of all lanes or some, that other operations can absorb.
class NegatorPass : public llvm::PassInfoMixin<NegatorPass> {
public:
  NegatorPass(const TargetDescription &target, Remarks &remarks)
      : target_(target), remarks_(&remarks) {}

  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

private:
  TargetDescription target_;
  Remarks *remarks_;
};

} // namespace lanewise::vectorize
