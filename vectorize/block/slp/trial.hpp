// What code will cost once the SLP vectorizer has been at it.
#pragma once

#include "vectorize/block/slp/overlaps.hpp"
#include "vectorize/cost/pace.hpp"

namespace lanewise::vectorize {

/// The property of a scalar loop whose price is that of its packed body.
inline constexpr llvm::StringLiteral packedTag = "lanewise.packed";

/// One iteration of an innermost loop, behind an alias guard if that pays. Nothing if its body does
/// not pack.
std::optional<ByOdds<Pace>> packedPaceOf(const llvm::Loop &loop, const PassContext &pass);

/// The same for one run of a block, packed or not.
double packedCyclesOf(llvm::BasicBlock &block, const PassContext &pass);

namespace slp {

/// The block's guard, if it packs so much better behind that as to pay for it.
std::optional<BlockGuard> payingGuardFor(llvm::BasicBlock &block, const PassContext &pass);

} // namespace slp
} // namespace lanewise::vectorize
