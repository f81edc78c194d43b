// The prices of intrinsics and of other calls.
#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/cost/pricer.hpp"

#include "vectorize/target/cross_lanes.hpp"
#include "vectorize/target/vector_math.hpp"
#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;

namespace lanewise::vectorize {

using enum Work;

const Price &Pricer::priceCall() {
  const auto &call = cast<CallBase>(instruction_);
  if (const Function *callee = call.getCalledFunction(); callee && target_.fusesMultiplyAdd())
    if (const double count = operationsOfOwnMath(ownMathFunctionOf(*callee)); count > 0) {
      use(MultiplyAdd, count / 2, count / 4);
      return simple(count / 2, count / 4);
    }
  if (!isa<IntrinsicInst>(call))
    return priceLibraryCall();
  const Value *last = call.arg_empty() ? &call : call.getArgOperand(call.arg_size() - 1);
  if (isVector() || !last->getType()->isVectorTy())
    return priceFloatIntrinsic(call.getIntrinsicID());
  // Only reductions take a vector and give a scalar.
  const double rounds = bitsOf(last) == 1 ? 0 : Log2_32_Ceil(widthOf(last));
  use(Shuffle, rounds, rounds);
  use(isFloat() ? FloatAdd : VectorAdd, rounds, rounds);
  return isFloat() ? price_ : use(ToScalar);
}

const Price &Pricer::priceLibraryCall() {
  if (isVector() && isa<IntrinsicInst>(instruction_))
    return scalarize(12);
  return stall(callCycles + (isVector() ? widthOf(&instruction_) * bits_ / 64.0 : 0), 40);
}

const Price &Pricer::priceFloatIntrinsic(Intrinsic::ID code) {
  const auto extreme = [&](double blends) -> const Price & {
    use(FloatCompare, target_.neon ? 1 : 2);
    return target_.neon ? price_ : use(Blend, blends);
  };
  switch (code) {
  case Intrinsic::fma:
    return target_.fusesMultiplyAdd() ? use(MultiplyAdd) : priceLibraryCall();
  case Intrinsic::fmuladd:
    if (target_.fusesMultiplyAdd())
      return use(MultiplyAdd);
    use(FloatMultiply);
    return use(FloatAdd);
  case Intrinsic::sqrt:
    return use(bits_ == 64 ? RootDoubles : RootFloats);
  case Intrinsic::fabs:
    return simple();
  case Intrinsic::copysign:
    return simple(3, 2);
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    return extreme(1);
  case Intrinsic::minimum:
  case Intrinsic::maximum:
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum:
    return extreme(3);
  case Intrinsic::floor:
  case Intrinsic::ceil:
  case Intrinsic::trunc:
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven:
  case Intrinsic::round:
    return target_.blends ? use(Convert, code == Intrinsic::round ? 4 : 1) : priceLibraryCall();
  case Intrinsic::lrint:
    return bits_ == 32 && !target_.neon ? use(Convert) : simple(5, 6);
  case Intrinsic::is_fpclass:
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
  case Intrinsic::llrint:
    return simple(5, 6);
  default:
    return priceIntegerIntrinsic(code);
  }
}

const Price &Pricer::priceIntegerIntrinsic(Intrinsic::ID code) {
  switch (code) {
  case Intrinsic::smin:
  case Intrinsic::smax:
  case Intrinsic::umin:
  case Intrinsic::umax:
  case Intrinsic::abs:
    if (!isVector())
      return simple(2, 2);
    return lacksWideForm() || !target_.blends ? simple(4, 4) : simple();
  case Intrinsic::bswap:
    return simple();
  case Intrinsic::uadd_sat:
  case Intrinsic::usub_sat:
  case Intrinsic::sadd_sat:
  case Intrinsic::ssub_sat:
    return isVector() && (bits_ <= 16 || target_.neon) ? simple()
                                                       : simple(lacksWideForm() ? 6 : 3.5, 3);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    if (isVector() && (!target_.maskRegisters || bits_ < 32))
      priceShift(2, 2);
    return simple();
  case Intrinsic::ctpop:
    if (!isVector() || target_.bitCount)
      return simple(1, 2);
    use(Shuffle, 4);
    return simple(4, 6);
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
  case Intrinsic::bitreverse:
    if (!isVector())
      return code == Intrinsic::bitreverse ? simple(15, 10) : simple(1, 2);
    if (target_.maskRegisters || target_.neon)
      return simple(4, 4);
    use(Shuffle, 6);
    return simple(10, 12);
  case Intrinsic::scmp:
  case Intrinsic::ucmp:
    return simple(5, 6);
  default:
    if (isVector())
      return Intrinsic::isTargetIntrinsic(code) ? priceTargetIntrinsic(code) : priceLibraryCall();
    return isFloat() || instruction_.getType()->isVoidTy() ? priceLibraryCall() : simple(2, 2);
  }
}

const Price &Pricer::priceTargetIntrinsic(Intrinsic::ID code) {
  const unsigned arguments = cast<CallBase>(instruction_).arg_size();
  switch (code) {
  case Intrinsic::x86_ssse3_psign_b_128:
  case Intrinsic::x86_ssse3_psign_w_128:
  case Intrinsic::x86_ssse3_psign_d_128:
  case Intrinsic::x86_avx2_psign_b:
  case Intrinsic::x86_avx2_psign_w:
  case Intrinsic::x86_avx2_psign_d:
    return simple();
  case Intrinsic::x86_sse_cmp_ps:
  case Intrinsic::x86_sse2_cmp_pd:
  case Intrinsic::x86_avx_cmp_ps_256:
  case Intrinsic::x86_avx_cmp_pd_256:
    return price_; // The test of the result's sign stands for it, and is no instruction.
  case Intrinsic::x86_sse_rcp_ps:
  case Intrinsic::x86_sse_rsqrt_ps:
  case Intrinsic::x86_avx_rcp_ps_256:
  case Intrinsic::x86_avx_rsqrt_ps_256:
    return use(FloatMultiply);
  case Intrinsic::x86_avx512_mask_compress:
  case Intrinsic::x86_avx512_mask_expand:
    return use(Compress);
  case Intrinsic::x86_ssse3_pshuf_b_128:
  case Intrinsic::x86_avx2_pshuf_b:
  case Intrinsic::x86_avx512_pshuf_b_512:
    return use(Shuffle);
  default:
    if (const CrossLane *row = crossLaneOf(code))
      return use(row->work);
    if (isFloat() && Intrinsic::getBaseName(code).contains("14.p")) // AVX-512's estimates
      return use(FloatMultiply, 1.5);
    if (target_.neon) // As for a shuffle, if it is a look-up.
      return use(Shuffle, std::max(1U, arguments / 2));
    // Sums and products have other lanes than their operands; the rest are permutes.
    if (arguments == 0 || bitsOf(operand(arguments - 1)) != bits_)
      return use(Multiply16);
    return use(bits_ == 8 && !target_.bytePermute ? Shuffle : Permute);
  }
}

} // namespace lanewise::vectorize
