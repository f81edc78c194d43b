// The x86 instructions that IR has no portable spelling for. Each works on one whole register of
// 128, 256 or 512 bits; the caller checks that the target has it.
#pragma once

#include "vectorize/plan/builder.hpp"
#include "vectorize/target/target_description.hpp"

namespace lanewise::vectorize::x86 {

/// Cuts a vector into pieces that each fit a register.
Recipes registersOf(Builder &build, const TargetDescription &target, Recipe *vector);

/// psadbw: the sum of each eight bytes' absolute differences.
Recipe *sumDifferences(Builder &build, Recipe *left, Recipe *right);
/// pmaddwd: the sum of each two products of signed words.
Recipe *dotWords(Builder &build, Recipe *left, Recipe *right);
/// pmaddubsw: the saturated sum of each two products of an unsigned and a signed byte.
Recipe *dotBytePairs(Builder &build, Recipe *unsignedBytes, Recipe *signedBytes);
/// vpdpbusd: `sum` plus the sum of each four products of an unsigned and a signed byte.
Recipe *dotBytes(Builder &build, Recipe *sum, Recipe *unsignedBytes, Recipe *signedBytes);

/// pshufb: bytes picked within each 128-bit block; zero where the index has its top bit set.
Recipe *shuffleBytes(Builder &build, Recipe *table, Recipe *indices);
/// Integer lanes picked from one register by the low bits of the indices.
Recipe *permute(Builder &build, Recipe *table, Recipe *indices);
/// The same from two 512-bit registers.
Recipe *permute(Builder &build, Recipe *low, Recipe *high, Recipe *indices);

/// The lanes in the mask, moved to the front.
Recipe *compress(Builder &build, Recipe *value, Recipe *mask);
/// The front lanes, moved to those in the mask.
Recipe *expand(Builder &build, Recipe *value, Recipe *mask);

} // namespace lanewise::vectorize::x86
