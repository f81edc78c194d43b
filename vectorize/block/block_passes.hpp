// The passes on straight-line code. The table in passes.cpp has each one's contract.
#pragma once

#include "vectorize/pass_context.hpp"

namespace lanewise::vectorize {

llvm::PreservedAnalyses vectorizeBlocks(const PassContext &pass);
llvm::PreservedAnalyses sinkNegations(const PassContext &pass);
llvm::PreservedAnalyses combineShuffles(const PassContext &pass);
llvm::PreservedAnalyses quietVectors(const PassContext &pass);
llvm::PreservedAnalyses combineBytes(const PassContext &pass);
llvm::PreservedAnalyses carryMasks(const PassContext &pass);

} // namespace lanewise::vectorize
