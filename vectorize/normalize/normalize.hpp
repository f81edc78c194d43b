// The passes that rewrite scalar loops. The table in passes.cpp has each one's contract.
#pragma once

#include "vectorize/pass_context.hpp"

namespace lanewise::vectorize {

llvm::PreservedAnalyses simplifyNextValues(const PassContext &pass);
llvm::PreservedAnalyses hoistBoundsChecks(const PassContext &pass);
llvm::PreservedAnalyses expandPrivateArrays(const PassContext &pass);
llvm::PreservedAnalyses splitSmallStructs(const PassContext &pass);
llvm::PreservedAnalyses findClamps(const PassContext &pass);
llvm::PreservedAnalyses carryLoads(const PassContext &pass);

} // namespace lanewise::vectorize
