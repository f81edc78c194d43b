// LLVM compares vectors with instructions that raise invalid for a NaN. AVX has quiet ones too.
// Without them, the test for a NaN is quiet, and can keep it from the comparison:
//
//     x < y   =>   o = ordered x, y;   o and (select o, x, 0) < (select o, y, 0)
#include "vectorize/loop/lower/quiet_comparison.hpp"

#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/target/instructions.hpp"

#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether `left` is less than `right`, or else equal, in one whole register.
Recipe *isLessInRegister(Builder &build, Recipe *left, Recipe *right, bool orEqual) {
  using namespace Intrinsic;
  constexpr int quietLess = 0x11;
  constexpr int quietLessOrEqual = 0x12;
  constexpr int currentRounding = 4;
  const int code = orEqual ? quietLessOrEqual : quietLess;
  const bool isSingle = left->bits() == 32;
  const unsigned bits = left->bits() * left->width();
  if (bits == 512) {
    Type *mask = build.vectorType(1, left->width());
    return build.intrinsic(isSingle ? x86_avx512_mask_cmp_ps_512 : x86_avx512_mask_cmp_pd_512,
                           {left, right, build.integer(build.intType(32), code),
                            build.integer(mask, -1),
                            build.integer(build.intType(32), currentRounding)},
                           mask);
  }
  const ID narrow = isSingle ? x86_sse_cmp_ps : x86_sse2_cmp_pd;
  const ID wide = isSingle ? x86_avx_cmp_ps_256 : x86_avx_cmp_pd_256;
  Recipe *lanes =
      build.relane(build.intrinsic(bits == 256 ? wide : narrow,
                                   {left, right, build.integer(build.intType(8), code)}),
                   left->bits());
  return build.compare(CmpInst::ICMP_SLT, lanes, build.zero(lanes->type()));
}

} // namespace

Recipe *compareQuietly(Builder &build, const TargetDescription &target,
                       CmpInst::Predicate predicate, Recipe *left, Recipe *right) {
  if (CmpInst::isUnordered(predicate))
    return build.invert(
        compareQuietly(build, target, CmpInst::getInversePredicate(predicate), left, right));
  if (predicate == CmpInst::FCMP_OGT || predicate == CmpInst::FCMP_OGE)
    return compareQuietly(build, target, CmpInst::getSwappedPredicate(predicate), right, left);
  if (target.avx && left->bits() >= 32 &&
      left->bits() * left->width() >= TargetDescription::blockBits) {
    Recipes masks;
    for (auto [first, second] : zip_equal(native::registersOf(build, target, left),
                                          native::registersOf(build, target, right)))
      masks.push_back(isLessInRegister(build, first, second, predicate == CmpInst::FCMP_OLE));
    return build.concat(masks);
  }
  Recipe *areNumbers = build.compare(CmpInst::FCMP_ORD, left, right);
  const auto number = [&](Recipe *value) {
    return value->constant() ? value
                             : withIdleLanes(build, areNumbers, value, build.zero(value->type()));
  };
  Recipe *first = number(left);
  return build.both(areNumbers, build.compare(predicate, first, number(right)));
}

} // namespace lanewise::vectorize
