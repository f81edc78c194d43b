#pragma once

#include "vectorize/block/slp/streams.hpp"
#include "vectorize/pass_context.hpp"

namespace lanewise::vectorize::slp {

/// False in the loops that a loop vectorizer has made, or has left as remainders.
bool isOpenToPacking(const llvm::Loop *loop);

/// Packs what it can in the function as it stands.
llvm::PreservedAnalyses packBlocks(const PassContext &pass, const GuardedAccesses &guarded);

} // namespace lanewise::vectorize::slp
