// Lanewise's loop vectorizer, as an LLVM function pass.
#pragma once

#include "vectorize/loop/loop_options.hpp"
#include "vectorize/report/remark.hpp"
#include "vectorize/target/target_description.hpp"

#include <llvm/IR/PassManager.h>

namespace lanewise::vectorize {

/// Vectorizes the best loops of each nest, and appends a remark on every loop to `remarks`.
class LoopVectorizerPass : public llvm::PassInfoMixin<LoopVectorizerPass> {
public:
  LoopVectorizerPass(const TargetDescription &target, const LoopOptions &options,
                     std::vector<LoopRemark> &remarks)
      : target_(target), options_(options), remarks_(&remarks) {}

  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

private:
  TargetDescription target_;
  LoopOptions options_;
  std::vector<LoopRemark> *remarks_;
};

} // namespace lanewise::vectorize
