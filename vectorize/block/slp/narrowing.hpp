// Computes packs in narrower lanes where the results are the same.
#pragma once

#include "vectorize/block/lanes/ranges.hpp"
#include "vectorize/block/slp/pack.hpp"

namespace lanewise::vectorize::slp {

using Ranges = ValueRanges;

/// LLVM writes the sign extension of a value's low bits as two shifts, which hides that the work
/// before it is narrow. This spells it with casts, as the back end would. Returns whether it did.
bool respellExtensions(llvm::BasicBlock &block);

/// The lane sizes that are worth a try, judging by the graph's casts.
llvm::SmallVector<unsigned, 3> narrowSizes(const PackGraph &graph);

/// Narrows to `bits` every pack for which that is exact.
void narrow(PackGraph &graph, unsigned bits, Ranges &ranges);

} // namespace lanewise::vectorize::slp
