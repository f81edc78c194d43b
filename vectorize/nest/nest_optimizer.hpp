// The transforms of whole loop nests, as an LLVM function pass.
#pragma once

#include "vectorize/loop/loop_options.hpp"
#include "vectorize/target/target_description.hpp"

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Reorders, blocks and tiles nests for the loop vectorizer, which must run next.
class NestOptimizerPass : public llvm::PassInfoMixin<NestOptimizerPass> {
public:
  NestOptimizerPass(const TargetDescription &target, const LoopOptions &options)
      : target_(target), options_(options) {}

  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

private:
  TargetDescription target_;
  LoopOptions options_;
};

} // namespace lanewise::vectorize
