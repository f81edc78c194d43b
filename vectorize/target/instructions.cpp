#include "vectorize/target/instructions.hpp"

#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>

#include "vectorize/target/cross_lanes.hpp"
#include <array>

using namespace llvm;
using namespace llvm::Intrinsic;

namespace lanewise::vectorize::native {
namespace {

unsigned sizeOf(const Recipe *vector) { return vector->bits() * vector->width(); }

/// Picks among the forms for 128, 256 and 512 bits.
ID formFor(const Recipe *vector, std::array<ID, 3> forms) {
  return forms[Log2_32(sizeOf(vector) / TargetDescription::blockBits)];
}

Type *withLanes(Builder &build, const Recipe *vector, unsigned bits) {
  return build.vectorType(bits, sizeOf(vector) / bits);
}

/// The table's instruction for these lanes. An accumulator comes first.
Recipe *crossLanes(Builder &build, const TargetDescription &target, CrossLane::Term term,
                   bool leftIsSigned, bool rightIsSigned, unsigned resultBits,
                   ArrayRef<Recipe *> operands) {
  const Recipe *like = operands.back();
  const CrossLane *row = findCrossLane(target, term, {like->bits(), leftIsSigned},
                                       {like->bits(), rightIsSigned}, resultBits);
  return build.intrinsic(row->formFor(sizeOf(like)), operands,
                         build.vectorType(resultBits, sizeOf(like) / resultBits));
}

/// On NEON: a widening multiply of each half, and a pairwise add.
Recipe *sumNeighbouringProducts(Builder &build, Recipe *left, bool leftIsSigned, Recipe *right) {
  const unsigned lanes = left->width() / 2;
  const unsigned bits = 2 * left->bits();
  const auto productsFrom = [&](unsigned start) {
    return build.mul(build.resize(build.slice(left, start, lanes), bits, leftIsSigned),
                     build.resize(build.slice(right, start, lanes), bits, /*isSigned=*/true));
  };
  return build.intrinsic(aarch64_neon_addp, {productsFrom(0), productsFrom(lanes)});
}

} // namespace

Recipes registersOf(Builder &build, const TargetDescription &target, Recipe *vector) {
  const unsigned lanes = std::min(vector->width(), target.vectorBits / vector->bits());
  Recipes pieces;
  for (unsigned start = 0; start < vector->width(); start += lanes)
    pieces.push_back(build.slice(vector, start, lanes));
  return pieces;
}

Recipe *countLanes(Builder &build, const TargetDescription &target, Recipe *mask) {
  if (!target.neon || mask->width() < 8)
    return build.count(mask);
  Recipe *ones = nullptr;
  for (Recipe *piece : registersOf(build, target, build.resize(mask, 8)))
    ones = ones ? build.add(ones, piece) : piece;
  return build.resize(build.intrinsic(aarch64_neon_uaddlv, {ones}, build.intType(32)), 64);
}

Recipe *sumDifferences(Builder &build, const TargetDescription &target, Recipe *left,
                       Recipe *right) {
  if (!target.neon)
    return crossLanes(build, target, CrossLane::Term::Distance, false, false, 64, {left, right});
  Recipe *sums = right->isZero() ? left : build.intrinsic(aarch64_neon_uabd, {left, right});
  while (sums->bits() < 64)
    sums = build.intrinsic(aarch64_neon_uaddlp, {sums}, withLanes(build, sums, 2 * sums->bits()));
  return sums;
}

Recipe *dotWords(Builder &build, const TargetDescription &target, Recipe *left, Recipe *right) {
  if (target.neon)
    return sumNeighbouringProducts(build, left, /*leftIsSigned=*/true, right);
  return crossLanes(build, target, CrossLane::Term::Product, true, true, 32, {left, right});
}

Recipe *dotBytePairs(Builder &build, const TargetDescription &target, Recipe *unsignedBytes,
                     Recipe *signedBytes) {
  if (target.neon)
    return sumNeighbouringProducts(build, unsignedBytes, /*leftIsSigned=*/false, signedBytes);
  return crossLanes(build, target, CrossLane::Term::Product, false, true, 16,
                    {unsignedBytes, signedBytes});
}

Recipe *dotBytes(Builder &build, const TargetDescription &target, Recipe *sum, Bytes left,
                 Bytes right) {
  return crossLanes(build, target, CrossLane::Term::Product, left.isSigned, right.isSigned, 32,
                    {sum, left.lanes, right.lanes});
}

Recipe *shuffleBytes(Builder &build, const TargetDescription &target, ArrayRef<Recipe *> table,
                     Recipe *indices) {
  if (!target.neon)
    return build.intrinsic(
        formFor(indices, {x86_ssse3_pshuf_b_128, x86_avx2_pshuf_b, x86_avx512_pshuf_b_512}),
        {table.front(), indices});
  // LLVM 22's back end crashes on a shuffle of two tbl2 with variable indices. tbx2 differs only in
  // keeping its first operand where an index is out of range.
  constexpr std::array forms{aarch64_neon_tbl1, aarch64_neon_tbx2, aarch64_neon_tbl3,
                             aarch64_neon_tbl4};
  Recipes operands(table.size() == 2 ? 1 : 0, indices);
  append_range(operands, table);
  operands.push_back(indices);
  return build.intrinsic(forms[table.size() - 1], operands);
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

Recipe *estimateInverse(Builder &build, const TargetDescription &target, Recipe *value,
                        bool ofRoot) {
  // For quotients and for roots: of AVX, then of AVX-512 for floats and for doubles.
  constexpr std::array<std::array<ID, 3>, 6> forms{{
      {x86_sse_rcp_ps, x86_avx_rcp_ps_256},
      {x86_sse_rsqrt_ps, x86_avx_rsqrt_ps_256},
      {x86_avx512_rcp14_ps_128, x86_avx512_rcp14_ps_256, x86_avx512_rcp14_ps_512},
      {x86_avx512_rsqrt14_ps_128, x86_avx512_rsqrt14_ps_256, x86_avx512_rsqrt14_ps_512},
      {x86_avx512_rcp14_pd_128, x86_avx512_rcp14_pd_256, x86_avx512_rcp14_pd_512},
      {x86_avx512_rsqrt14_pd_128, x86_avx512_rsqrt14_pd_256, x86_avx512_rsqrt14_pd_512},
  }};
  if (!target.maskRegisters)
    return build.intrinsic(formFor(value, forms[ofRoot]), {value});
  return build.intrinsic(formFor(value, forms[value->bits() / 16 + ofRoot]),
                         {value, build.zero(value->type()),
                          build.integer(build.intType(std::max(value->width(), 8U)), -1)});
}

Recipe *compress(Builder &build, Recipe *value, Recipe *mask) {
  // Merging into the source spares AMD's CPUs a false dependence on the destination.
  return build.intrinsic(x86_avx512_mask_compress, {value, value, mask});
}

Recipe *expand(Builder &build, Recipe *value, Recipe *mask) {
  return build.intrinsic(x86_avx512_mask_expand, {value, value, mask});
}

} // namespace lanewise::vectorize::native
