// Sinks signs into an expression.
#pragma once

#include "vectorize/block/lanes/draft.hpp"
#include "vectorize/block/lanes/signs.hpp"

namespace lanewise::vectorize {

/// Drafts `flip.value` with the flip's signs, if operations that are there anyway can absorb them.
/// Otherwise it returns null, and the draft is as it was. Each instruction that it looks at takes
/// one from `budget`.
llvm::Value *sinkSigns(Draft &draft, const Flip &flip, long &budget);

} // namespace lanewise::vectorize
