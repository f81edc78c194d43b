// Lanewise's vectorizer of straight-line code, as an LLVM function pass.
#pragma once

#include "vectorize/block/lanes/straight_line.hpp"

namespace lanewise::vectorize {

/// Packs like scalar operations into vectors where that is cheaper, and appends remarks.
class SlpVectorizerPass : public llvm::PassInfoMixin<SlpVectorizerPass> {
public:
  /// With `vectorMath`, math calls may go to glibc's libmvec.
  SlpVectorizerPass(const TargetDescription &target, bool vectorMath, Remarks &remarks)
      : target_(target), vectorMath_(vectorMath), remarks_(&remarks) {}

  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

private:
  TargetDescription target_;
  bool vectorMath_;
  Remarks *remarks_;
};

} // namespace lanewise::vectorize
