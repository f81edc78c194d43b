#include "vectorize/target/x86.hpp"

#include <llvm/IR/IntrinsicsX86.h>

#include <array>

using namespace llvm;
using namespace llvm::Intrinsic;

namespace lanewise::vectorize::x86 {
namespace {

unsigned sizeOf(const Recipe *vector) { return vector->bits() * vector->width(); }

/// Picks among the forms for 128, 256 and 512 bits.
ID formFor(const Recipe *vector, std::array<ID, 3> forms) {
  return forms[Log2_32(sizeOf(vector) / TargetDescription::blockBits)];
}

Type *withLanes(Builder &build, const Recipe *vector, unsigned bits) {
  return build.vectorType(bits, sizeOf(vector) / bits);
}

} // namespace

Recipes registersOf(Builder &build, const TargetDescription &target, Recipe *vector) {
  const unsigned lanes = std::min(vector->width(), target.vectorBits / vector->bits());
  Recipes pieces;
  for (unsigned start = 0; start < vector->width(); start += lanes)
    pieces.push_back(build.slice(vector, start, lanes));
  return pieces;
}

Recipe *sumDifferences(Builder &build, Recipe *left, Recipe *right) {
  return build.intrinsic(
      formFor(left, {x86_sse2_psad_bw, x86_avx2_psad_bw, x86_avx512_psad_bw_512}), {left, right},
      withLanes(build, left, 64));
}

Recipe *dotWords(Builder &build, Recipe *left, Recipe *right) {
  return build.intrinsic(
      formFor(left, {x86_sse2_pmadd_wd, x86_avx2_pmadd_wd, x86_avx512_pmaddw_d_512}), {left, right},
      withLanes(build, left, 32));
}

Recipe *dotBytePairs(Builder &build, Recipe *unsignedBytes, Recipe *signedBytes) {
  return build.intrinsic(formFor(unsignedBytes, {x86_ssse3_pmadd_ub_sw_128, x86_avx2_pmadd_ub_sw,
                                                 x86_avx512_pmaddubs_w_512}),
                         {unsignedBytes, signedBytes}, withLanes(build, unsignedBytes, 16));
}

Recipe *dotBytes(Builder &build, Recipe *sum, Recipe *unsignedBytes, Recipe *signedBytes) {
  return build.intrinsic(
      formFor(sum, {x86_avx512_vpdpbusd_128, x86_avx512_vpdpbusd_256, x86_avx512_vpdpbusd_512}),
      {sum, unsignedBytes, signedBytes});
}

Recipe *shuffleBytes(Builder &build, Recipe *table, Recipe *indices) {
  return build.intrinsic(
      formFor(table, {x86_ssse3_pshuf_b_128, x86_avx2_pshuf_b, x86_avx512_pshuf_b_512}),
      {table, indices});
}

Recipe *permute(Builder &build, Recipe *table, Recipe *indices) {
  // By the size of a lane, then of the register.
  constexpr std::array<std::array<ID, 3>, 4> forms{{
      {x86_avx512_permvar_qi_128, x86_avx512_permvar_qi_256, x86_avx512_permvar_qi_512},
      {x86_avx512_permvar_hi_128, x86_avx512_permvar_hi_256, x86_avx512_permvar_hi_512},
      {not_intrinsic, x86_avx2_permd, x86_avx512_permvar_si_512},
      {not_intrinsic, x86_avx512_permvar_di_256, x86_avx512_permvar_di_512},
  }};
  return build.intrinsic(formFor(table, forms[Log2_32(table->bits() / 8)]), {table, indices});
}

Recipe *permute(Builder &build, Recipe *low, Recipe *high, Recipe *indices) {
  constexpr std::array<ID, 4> forms{x86_avx512_vpermi2var_qi_512, x86_avx512_vpermi2var_hi_512,
                                    x86_avx512_vpermi2var_d_512, x86_avx512_vpermi2var_q_512};
  return build.intrinsic(forms[Log2_32(low->bits() / 8)], {low, indices, high});
}

Recipe *compress(Builder &build, Recipe *value, Recipe *mask) {
  // Merging into the source spares AMD's CPUs a false dependence on the destination.
  return build.intrinsic(x86_avx512_mask_compress, {value, value, mask});
}

Recipe *expand(Builder &build, Recipe *value, Recipe *mask) {
  return build.intrinsic(x86_avx512_mask_expand, {value, value, mask});
}

} // namespace lanewise::vectorize::x86
