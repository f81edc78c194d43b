// Lanewise's shuffle combiner, as an LLVM function pass.
#pragma once

#include "vectorize/block/lanes/straight_line.hpp"

namespace lanewise::vectorize {

/// Rebuilds shuffles, inserts and extracts in their cheapest form.
class ShuffleCombinerPass : public llvm::PassInfoMixin<ShuffleCombinerPass> {
public:
  ShuffleCombinerPass(const TargetDescription &target, Remarks &remarks)
      : target_(target), remarks_(&remarks) {}

  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

private:
  TargetDescription target_;
  Remarks *remarks_;
};

} // namespace lanewise::vectorize
