// The passes that make one body of a loop and what it holds. The table in passes.cpp has their
// contracts.
#pragma once

#include "vectorize/pass_context.hpp"

namespace lanewise::vectorize {

llvm::PreservedAnalyses inlineIntoLoops(const PassContext &pass);
llvm::PreservedAnalyses unrollShortLoops(const PassContext &pass);
llvm::PreservedAnalyses unrollPackedRows(const PassContext &pass);

} // namespace lanewise::vectorize
