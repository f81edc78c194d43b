#pragma once

#include "vectorize/block/slp/streams.hpp"
#include "vectorize/pass_context.hpp"

namespace lanewise::vectorize::slp {

/// False in the loops that a loop vectorizer has made, or has left as remainders.
bool isOpenToPacking(const llvm::Loop *loop);

/// The two sides of a function's alias guards.
struct Versions {
  GuardedAccesses guarded;
  /// These run where a guard fails, and get no refusals.
  std::vector<const llvm::BasicBlock *> fallbacks;
};

/// Packs what it can in the function as it stands.
llvm::PreservedAnalyses packBlocks(const PassContext &pass, const Versions &versions);

} // namespace lanewise::vectorize::slp
