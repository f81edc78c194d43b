// The instructions that IR has no portable spelling for. Each works on one whole register of
// 128, 256 or 512 bits; the caller checks that the target has it.
#pragma once

#include "vectorize/plan/builder.hpp"
#include "vectorize/target/target_description.hpp"

namespace lanewise::vectorize::native {

/// Cuts a vector into pieces that each fit a register.
Recipes registersOf(Builder &build, const TargetDescription &target, Recipe *vector);

/// As `Builder::count`. NEON has no cheap way to a mask's bits, and adds its lanes with uaddlv.
Recipe *countLanes(Builder &build, const TargetDescription &target, Recipe *mask);

/// The sum of each eight bytes' absolute differences: psadbw, or uabd and uaddlp.
Recipe *sumDifferences(Builder &build, const TargetDescription &target, Recipe *left,
                       Recipe *right);
/// The sum of each two products of signed words: pmaddwd, or smull and addp.
Recipe *dotWords(Builder &build, const TargetDescription &target, Recipe *left, Recipe *right);
/// The sum of each two products of an unsigned and a signed byte, which must fit in a signed word:
/// pmaddubsw, or mul and addp.
Recipe *dotBytePairs(Builder &build, const TargetDescription &target, Recipe *unsignedBytes,
                     Recipe *signedBytes);

struct Bytes {
  Recipe *lanes;
  bool isSigned;
};
/// `sum` plus the sum of each four products: vpdpbusd, or usdot, udot and sdot.
Recipe *dotBytes(Builder &build, const TargetDescription &target, Recipe *sum, Bytes left,
                 Bytes right);

/// Bytes picked from a table. pshufb picks within each 128-bit block of one register, by the low
/// four bits of an index below 128. tbl picks from up to four registers, by the whole index.
Recipe *shuffleBytes(Builder &build, const TargetDescription &target,
                     llvm::ArrayRef<Recipe *> table, Recipe *indices);

// Only x86 has the rest.

/// Integer lanes picked from one register by the low bits of the indices.
Recipe *permute(Builder &build, Recipe *table, Recipe *indices);
/// The same from two 512-bit registers.
Recipe *permute(Builder &build, Recipe *low, Recipe *high, Recipe *indices);

/// About 1 / x or 1 / sqrt(x), to `estimateBits` bits. Doubles need AVX-512.
Recipe *estimateInverse(Builder &build, const TargetDescription &target, Recipe *value,
                        bool ofRoot);
inline unsigned estimateBits(const TargetDescription &target) {
  return target.maskRegisters ? 14 : 12;
}

/// The lanes in the mask, moved to the front.
Recipe *compress(Builder &build, Recipe *value, Recipe *mask);
/// The front lanes, moved to those in the mask.
Recipe *expand(Builder &build, Recipe *value, Recipe *mask);

} // namespace lanewise::vectorize::native
