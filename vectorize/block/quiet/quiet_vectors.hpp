#pragma once

#include "vectorize/target/target_description.hpp"

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Keeps vector instructions from raising float flags in lanes that nothing reads, and on the way
/// to their results. It goes last, since other passes take unread lanes for their own.
class QuietVectorsPass : public llvm::PassInfoMixin<QuietVectorsPass> {
public:
  explicit QuietVectorsPass(const TargetDescription &target) : target_(target) {}

  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses) const;

private:
  TargetDescription target_;
};

} // namespace lanewise::vectorize
