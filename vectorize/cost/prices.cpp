// The prices of instructions that compute, as numbers of the kinds in the CPU's model.
#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/cost/move_prices.hpp"
#include "vectorize/cost/pricer.hpp"

#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

using enum Work;

/// With the spills around it.
constexpr double callCycles = 15;

/// Whether it only scales, moves or widens an index, which an address does by itself.
bool isAddressing(const User *value, unsigned depth = 0) {
  constexpr unsigned maxDepth = 3;
  if (isa<GetElementPtrInst>(value))
    return true;
  const bool folds = match(value, m_AddLike(m_Value(), m_Value())) ||
                     match(value, m_Shl(m_Value(), m_Constant())) ||
                     match(value, m_Mul(m_Value(), m_Value())) || isa<SExtInst, ZExtInst>(value);
  return folds && depth < maxDepth && !value->getType()->isVectorTy() &&
         none_of(value->operands(), IsaPred<LoadInst>) &&
         all_of(value->users(), [&](const User *user) { return isAddressing(user, depth + 1); });
}

/// A select that, with its comparison, is one minimum or maximum instruction.
bool isFloatExtreme(const Instruction &select) {
  const auto *compare = dyn_cast<FCmpInst>(select.getOperand(0));
  return compare && !compare->isEquality() &&
         is_contained(compare->operands(), select.getOperand(1)) &&
         is_contained(compare->operands(), select.getOperand(2));
}

/// Whether it takes no instruction of its own.
bool isFree(const Instruction &instruction, const TargetDescription &target) {
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return call->isInlineAsm() || match(call, m_Intrinsic<Intrinsic::arithmetic_fence>()) ||
           (isa<IntrinsicInst>(call) && cast<IntrinsicInst>(call)->isAssumeLikeIntrinsic());
  if (const auto *branch = dyn_cast<BranchInst>(&instruction))
    return branch->isUnconditional() || isa<Constant>(branch->getCondition());
  // Multiply-adds have a form for each sign.
  if (instruction.getOpcode() == Instruction::FNeg)
    return target.fusesMultiplyAdd() && all_of(instruction.users(), isMultiplyAdd);
  if (isa<SelectInst>(instruction))
    return isFloatExtreme(instruction);
  if (isa<ICmpInst>(instruction))
    return all_of(instruction.users(), IsaPred<BranchInst>);
  return isa<PHINode, FreezeInst, AllocaInst, PtrToIntInst, IntToPtrInst, ExtractValueInst>(
             instruction) ||
         (!instruction.use_empty() && isAddressing(&instruction));
}

/// Whether one half of each 64-bit lane says all, so that one product of halves serves.
bool isHalfWide(const Value *factor) {
  return isa<ZExtInst, SExtInst>(factor) || match(factor, m_LShr(m_Value(), m_Constant())) ||
         match(factor, m_And(m_Value(), m_Constant())) ||
         match(factor, m_Shuffle(m_Value(), m_Value(), m_ZeroMask())) ||
         match(factor, m_CheckedInt([](const APInt &number) { return number.isIntN(32); }));
}

} // namespace

unsigned heldBits(const Value *value) {
  constexpr unsigned maxDepth = 8;
  for (unsigned depth = 0; depth < maxDepth && bitsOf(value) == 1 && isa<Instruction>(value);
       ++depth) {
    const Value *source = cast<Instruction>(value)->getOperand(0);
    if (!source->getType()->isVectorTy())
      break;
    value = source;
  }
  return bitsOf(value) == 1 ? std::clamp(256 / bit_ceil(widthOf(value)), 8U, 32U)
                            : bit_ceil(std::max(8U, bitsOf(value)));
}

unsigned registersFor(const Value *value, const TargetDescription &target) {
  if (bitsOf(value) == 1 && target.maskRegisters)
    return divideCeil(widthOf(value), 64);
  return divideCeil(widthOf(value) * heldBits(value), target.vectorBits);
}

Pricer::Pricer(const Instruction &instruction, const TargetDescription &target)
    : instruction_(instruction), target_(target), like_(&instruction), bits_(bitsOf(&instruction)) {
}

void Pricer::use(Work work, double count, double depth) {
  const Price::Unit unit = Price::unitOf(work);
  double cycles = target_.cyclesOf(work);
  if (target_.vectorBits == 512 && widthOf(like_) * bitsOf(like_) > 256 && work != Compress) {
    // Each unit slows down as its simplest instruction does.
    const auto ratio = [&](Work wide, Work plain) {
      return target_.cyclesOf(wide) / target_.cyclesOf(plain);
    };
    if (unit == Price::Load || unit == Price::Store)
      cycles *= unit == Price::Load ? ratio(WideLoad, VectorLoad) : ratio(WideStore, VectorStore);
    else
      cycles *= unit == Price::Divide ? ratio(WideDivide, DivideFloats) : ratio(WideAdd, VectorAdd);
  }
  count *= registers();
  price_.instructions += count;
  price_.busy[unit] += count * cycles;
  price_.latency += depth * (*target_.model)[work].latency;
}

void Pricer::stall(double cycles, double latency) {
  price_.instructions += 2;
  price_.busy[Price::Stall] += cycles;
  price_.latency += latency;
}

void Pricer::scalarize(double cyclesEach) {
  use(Shuffle, 4 * widthOf(like_) / registers());
  stall(cyclesEach * widthOf(like_), 10);
}

void Pricer::priceScalar() {
  switch (instruction_.getOpcode()) {
  case Instruction::Trunc:
    return;
  case Instruction::ZExt:
  case Instruction::SExt:
    return isa<LoadInst>(operand(0)) || isa<PHINode>(operand(0)) ? simple(0.2, 0) : simple();
  case Instruction::BitCast:
    return use(isFloat() ? FromScalar : ToScalar, isa<LoadInst>(operand(0)) ? 0 : 1);
  case Instruction::SIToFP:
  case Instruction::UIToFP:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    use(Convert);
    return use(isFloat() ? FromScalar : ToScalar, 0.7);
  case Instruction::Mul:
    return isa<Constant>(operand(1)) ? simple(2, 2) : use(Multiply);
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    if (!isa<Constant>(operand(1)))
      return use(bits_ > 32 ? Divide64 : Divide32);
    // A product of 128 bits takes two operations and fixed registers.
    return simple(bits_ > 32 && !match(operand(1), m_Power2()) ? 7.5 : 4.5, 6);
  case Instruction::Select:
    // An address that is chosen must be in a register of its own first.
    return isFloat() ? use(Blend, 1.5) : simple(instruction_.getType()->isPointerTy() ? 3 : 1);
  default:
    return simple(bits_ > 64 ? 2 : 1);
  }
}

void Pricer::priceShift(unsigned amount, double count) {
  const auto *constant = dyn_cast<Constant>(operand(amount));
  const bool isUniform =
      constant ? constant->getSplatValue(/*AllowPoison=*/true) != nullptr
               : match(operand(amount), m_Shuffle(m_Value(), m_Value(), m_ZeroMask()));
  if (!isUniform && !target_.shiftsEachLane(bits_)) {
    if (instruction_.getOpcode() == Instruction::Shl && constant && bits_ != 8)
      return use(Multiply16, 2);
    simple(4 * count, 4);
    return use(Shift, 4 * count, 4);
  }
  use(Shift, count);
  if (instruction_.getOpcode() == Instruction::AShr && (bits_ == 8 || lacksWideForm()) &&
      !target_.neon)
    simple(3, 3);
  else if (bits_ == 8 && !target_.neon)
    simple(count);
}

void Pricer::priceMultiply() {
  if (match(operand(1), m_Power2()) &&
      (target_.shiftsEachLane(bits_) || cast<Constant>(operand(1))->getSplatValue()))
    return use(Shift);
  if (bits_ == 64 && all_of(instruction_.operands(), isHalfWide))
    return use(Multiply16);
  if (bits_ == 64 && target_.neon)
    return scalarize(0.5);
  if (lacksWideForm() || (bits_ == 8 && !target_.neon) || (bits_ == 32 && !target_.blends)) {
    use(Multiply16, bits_ == 64 ? 3 : 2);
    use(Shift, bits_ == 64 ? 3 : 1, 2);
    return simple(2, 2);
  }
  use(bits_ <= 16 ? Multiply16 : Multiply32);
}

void Pricer::priceCast() {
  const Value *from = operand(0);
  if (isa<BitCastInst>(instruction_)) {
    if (from->getType()->isVectorTy() == isVector())
      return;
    const bool toScalar = !isVector();
    like_ = toScalar ? from : like_;
    // NEON weighs the lanes of a mask, and adds them up. Without mask registers, x86 tests each
    // bit.
    const bool isSlow =
        bitsOf(like_) == 1 && (target_.neon || (!toScalar && !target_.maskRegisters));
    return use(toScalar ? ToScalar : FromScalar, isSlow ? 3 : 1, isSlow ? 2 : 1);
  }
  if (bitsOf(from) == 1 || bits_ == 1)
    return simple(target_.maskRegisters || heldBits(from) == bits_ ? 1 : 2);
  like_ = bitsOf(from) > bits_ ? from : like_;
  if (bitsOf(like_) > 64)
    return scalarize(1);
  const bool crosses =
      widthOf(like_) * bitsOf(like_) > TargetDescription::blockBits && target_.avx2;
  if (isa<ZExtInst, SExtInst>(instruction_))
    return isa<LoadInst>(from) ? use(Shuffle, target_.blends ? 0.6 : 2)
                               : use(crosses ? Extend : Shuffle, target_.blends ? 1 : 2);
  if (isa<TruncInst>(instruction_)) {
    if (target_.neon || target_.maskRegisters)
      return move((target_.neon ? 0.75 : 1.5) * registers());
    if (target_.byteShuffle && !crosses && registers() == 1)
      return move(1);
    // Masks, packs, and one permute if the packs have left the blocks out of order.
    simple();
    return move(0.75 * registers() + (crosses ? 1.5 * registersFor(&instruction_, target_) : 0));
  }
  const Value *integer = isFloat() ? from : &instruction_;
  if (!target_.hasEveryIntegerForm() && integer->getType()->isIntOrIntVectorTy(64))
    return scalarize(0.5);
  if (isa<UIToFPInst, FPToUIInst>(instruction_) && !target_.hasEveryIntegerForm() &&
      bitsOf(integer) == 32)
    simple(5, 4);
  if (bitsOf(from) != bits_)
    use(isFloat() && bitsOf(from) < bits_ ? Shuffle : Extend);
  use(Convert);
}

bool Pricer::priceIntrinsic() {
  using namespace Intrinsic;
  const auto simply = [&](double count, double depth) {
    simple(count, depth);
    return true;
  };
  const auto as = [&](Work work, double count = 1) {
    use(work, count);
    return true;
  };
  switch (const ID code = cast<CallBase>(instruction_).getIntrinsicID()) {
  case Intrinsic::fma:
    return target_.fusesMultiplyAdd() && as(MultiplyAdd);
  case fmuladd:
    return target_.fusesMultiplyAdd() ? as(MultiplyAdd) : as(FloatMultiply) && as(FloatAdd);
  case Intrinsic::sqrt:
    return as(bits_ == 64 ? RootDoubles : RootFloats);
  case smin:
  case smax:
  case umin:
  case umax:
  case Intrinsic::abs:
    if (!isVector())
      return simply(2, 2);
    return lacksWideForm() || !target_.blends ? simply(4, 4) : simply(1, 1);
  case Intrinsic::fabs:
  case bswap:
  case x86_ssse3_psign_b_128:
  case x86_ssse3_psign_w_128:
  case x86_ssse3_psign_d_128:
  case x86_avx2_psign_b:
  case x86_avx2_psign_w:
  case x86_avx2_psign_d:
    return simply(1, 1);
  case uadd_sat:
  case usub_sat:
  case sadd_sat:
  case ssub_sat:
    return isVector() && (bits_ <= 16 || target_.neon) ? simply(1, 1)
                                                       : simply(lacksWideForm() ? 6 : 3.5, 3);
  case Intrinsic::copysign:
    return simply(3, 2);
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    return as(FloatCompare, target_.neon ? 1 : 2) && (target_.neon || as(Blend));
  case Intrinsic::minimum:
  case Intrinsic::maximum:
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum:
    return as(FloatCompare, target_.neon ? 1 : 2) && (target_.neon || as(Blend, 3));
  case Intrinsic::floor:
  case Intrinsic::ceil:
  case Intrinsic::trunc:
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven:
  case Intrinsic::round:
    return target_.blends && as(Convert, code == Intrinsic::round ? 4 : 1);
  case fshl:
  case fshr:
    if (isVector() && !(target_.maskRegisters && bits_ >= 32))
      priceShift(2, 2);
    return simply(1, 1);
  case ctpop:
    return !isVector() || target_.bitCount ? simply(1, 2) : as(Shuffle, 4) && simply(4, 6);
  case ctlz:
  case cttz:
  case bitreverse:
    if (!isVector())
      return code == bitreverse ? simply(15, 10) : simply(1, 2);
    return target_.maskRegisters || target_.neon ? simply(4, 4) : as(Shuffle, 6) && simply(10, 12);
  case is_fpclass:
  case scmp:
  case ucmp:
  case fptosi_sat:
  case fptoui_sat:
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return simply(5, 6);
  case x86_sse_cmp_ps:
  case x86_sse2_cmp_pd:
  case x86_avx_cmp_ps_256:
  case x86_avx_cmp_pd_256:
    return true; // The test of the result's sign stands for it, and is no instruction.
  case x86_avx512_mask_compress:
  case x86_avx512_mask_expand:
    return as(Compress);
  default:
    if (instruction_.getType()->isVoidTy() ||
        !(isVector() ? isTargetIntrinsic(code) : code && !isFloat()))
      return false;
    if (!isVector())
      return simply(2, 2);
    if (target_.neon) // As for a shuffle, if it is a look-up.
      return as(Shuffle, std::max(1U, cast<CallBase>(instruction_).arg_size() / 2));
    // Sums and products have other lanes than their operands; the rest are permutes.
    if (bitsOf(operand(cast<CallBase>(instruction_).arg_size() - 1)) != bits_)
      return as(Multiply16);
    return as(bits_ == 8 && !target_.bytePermute ? Shuffle : Permute);
  }
}

void Pricer::priceCall() {
  const auto &call = cast<CallBase>(instruction_);
  const Value *last = call.arg_empty() ? &call : call.getArgOperand(call.arg_size() - 1);
  if (isa<IntrinsicInst>(call) && !isVector() && last->getType()->isVectorTy()) {
    // Only reductions take a vector and give a scalar.
    const double rounds = bitsOf(last) == 1 ? 0 : Log2_32_Ceil(widthOf(last));
    use(Shuffle, rounds, rounds);
    use(isFloat() ? FloatAdd : VectorAdd, rounds, rounds);
    return use(ToScalar, isFloat() ? 0 : 1, isFloat() ? 0 : 1);
  }
  if (priceIntrinsic())
    return;
  if (isVector() && isa<IntrinsicInst>(call))
    return scalarize(12);
  stall(callCycles + (isVector() ? widthOf(&call) * bits_ / 64.0 : 0), 40);
}

void Pricer::priceVector() {
  if (isa<CastInst>(instruction_))
    return priceCast();
  if (bits_ > 64 || instruction_.getType()->getScalarType()->isHalfTy())
    return scalarize(2);
  if (instruction_.isShift())
    return priceShift(1);
  if (instruction_.isIntDivRem()) {
    if (!isa<Constant>(operand(1)) || (bits_ == 64 && !match(operand(1), m_Power2())))
      return scalarize(4);
    simple(3, 3);
    use(Shuffle, bits_ == 32 ? 4 : 1.5, 2);
    return use(Multiply16, bits_ == 32 ? 2.5 : 1.5);
  }
  if (instruction_.getOpcode() == Instruction::Mul)
    return priceMultiply();
  if (const auto *compare = dyn_cast<ICmpInst>(&instruction_))
    return simple(compare->isUnsigned() && !target_.hasEveryIntegerForm() ? 2 : 1,
                  target_.maskRegisters ? 3 : 1);
  if (!isa<SelectInst>(instruction_) || bits_ == 1)
    return simple();
  // AVX-512 folds a choice into the instruction before it.
  if (target_.maskRegisters)
    return simple(isa<BinaryOperator>(operand(1)) ? 0.25 : 1);
  use(Shuffle, heldBits(operand(0)) == bits_ || widthOf(operand(0)) == 1 ? 0 : 1, 0);
  if (target_.neon || match(operand(2), m_Zero()) ||
      (isa<Constant>(operand(2)) && cast<Constant>(operand(2))->isAllOnesValue()))
    return simple();
  target_.blends ? use(Blend) : simple(3, 2);
}

Price Pricer::run() {
  if (isFree(instruction_, target_) || priceAccess())
    return price_;
  if (instruction_.isTerminator()) {
    price_.instructions = std::max(1U, instruction_.getNumSuccessors()) - 1;
    price_.busy[Price::Branch] = price_.instructions / 2;
    return price_;
  }
  if (isa<CmpInst>(instruction_))
    like_ = operand(0);
  switch (instruction_.getOpcode()) {
  case Instruction::InsertElement:
    priceElement(operand(0), operand(2), isa<LoadInst>(operand(1)));
    break;
  case Instruction::ExtractElement:
    priceElement(operand(0), operand(1), all_of(instruction_.users(), IsaPred<StoreInst>));
    break;
  case Instruction::FAdd:
  case Instruction::FSub:
    use(FloatAdd);
    break;
  case Instruction::FMul:
    use(FloatMultiply);
    break;
  case Instruction::FDiv:
    use(bits_ == 64 ? DivideDoubles : DivideFloats);
    break;
  case Instruction::FCmp:
    use(FloatCompare);
    break;
  case Instruction::FRem:
    stall(callCycles * widthOf(like_), 40);
    break;
  case Instruction::Call:
    priceCall();
    break;
  default:
    if (isa<ShuffleVectorInst>(instruction_) || isMove(&instruction_))
      priceShuffle();
    else if (isVector() || (isa<CastInst>(instruction_) && operand(0)->getType()->isVectorTy()))
      priceVector();
    else
      priceScalar();
  }
  pricePadding();
  return price_;
}

Price priceOf(const Instruction &instruction, const TargetDescription &target) {
  return Pricer(instruction, target).run();
}

} // namespace lanewise::vectorize
