#pragma once

#include <llvm/IR/PassManager.h>

namespace lanewise::jit {

/// Gives float operations the freedoms of `fp=relaxed`.
struct RelaxFloatsPass : llvm::PassInfoMixin<RelaxFloatsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace lanewise::jit
