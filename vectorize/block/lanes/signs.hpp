// Negations of some or all lanes, as the IR spells them.
#pragma once

#include "vectorize/block/lanes/lane_map.hpp"

namespace lanewise::vectorize {

/// For each lane -1 to negate it, 1 to keep it, or 0 if nothing reads it.
using Signs = llvm::SmallVector<int, 16>;

/// `value` with these signs.
struct Flip {
  llvm::Value *value = nullptr;
  Signs signs;
  /// How many uses of `value` die with the negation; 0 if part of it has other users.
  unsigned uses = 0;
};

/// Matches a negation, or a blend of a vector and its negation.
std::optional<Flip> matchFlip(llvm::Value *value);

/// `base` plus `term`, where the term has signs.
struct SignedSum {
  llvm::Value *base = nullptr;
  Flip term;
  llvm::FastMathFlags math;

  /// Whether `base` is a product that may be contracted with both the sum and the difference.
  bool contracts() const;
};

/// Matches a blend of the sum and the difference of two vectors.
std::optional<SignedSum> matchSignedSum(llvm::Value *value);

/// Whether lanes are negated and kept in turn, as x86's addsub and fmaddsub do from `first` on.
bool alternates(llvm::ArrayRef<int> signs, int first);

/// Whether the back end makes one instruction of this blend and the two operations that it blends.
bool isFusedBlend(llvm::Value *value, bool hasAddSub, bool hasMultiplyAdd);

} // namespace lanewise::vectorize
