// The passes that rewrite scalar loops. The table in passes.cpp has each one's contract.
#pragma once

#include "vectorize/pass_context.hpp"

namespace lanewise::vectorize {

llvm::PreservedAnalyses simplifyNextValues(const PassContext &pass);
llvm::PreservedAnalyses hoistBoundsChecks(const PassContext &pass);
llvm::PreservedAnalyses expandPrivateArrays(const PassContext &pass);
llvm::PreservedAnalyses splitSmallStructs(const PassContext &pass);
llvm::PreservedAnalyses reshapeLoops(const PassContext &pass);
llvm::PreservedAnalyses carryChosenLoads(const PassContext &pass);
llvm::PreservedAnalyses mergeStores(const PassContext &pass);
llvm::PreservedAnalyses closeAlternations(const PassContext &pass);

} // namespace lanewise::vectorize
