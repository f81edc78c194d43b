// The prices of instructions that compute, as numbers of the kinds in the CPU's model.
#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/cost/move_prices.hpp"
#include "vectorize/cost/pricer.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

using enum Work;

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

/// Whether it only says that a product reads the low halves of 64-bit lanes.
bool picksHalves(const Value *value) {
  const auto shiftedUp = m_Shl(m_Value(), m_SpecificInt(32));
  if (!value->getType()->isVectorTy() || bitsOf(value) != 64 || value->use_empty())
    return false;
  if (match(value, shiftedUp))
    return all_of(value->users(),
                  [](const User *user) { return isa<AShrOperator>(user) && picksHalves(user); });
  const auto signs = m_AShr(shiftedUp, m_SpecificInt(32));
  const auto zeros = m_And(m_Value(), m_SpecificInt(UINT32_MAX));
  return all_of(value->users(), [&](const User *user) {
    return match(user, m_Mul(signs, m_CombineOr(signs, m_Constant()))) ||
           match(user, m_Mul(zeros, m_CombineOr(zeros, m_Constant())));
  });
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
  if (!target.neon && picksHalves(&instruction))
    return true;
  if (isa<ICmpInst>(instruction))
    return all_of(instruction.users(), IsaPred<BranchInst>);
  return isa<PHINode, FreezeInst, AllocaInst, PtrToIntInst, IntToPtrInst, ExtractValueInst>(
             instruction) ||
         (!instruction.use_empty() && isAddressing(&instruction));
}

/// Whether one half of each 64-bit lane says all, so that one product of halves serves.
bool isHalfWide(const Value *factor) {
  return isa<ZExtInst, SExtInst>(factor) || match(factor, m_Shr(m_Value(), m_Constant())) ||
         match(factor, m_And(m_Value(), m_Constant())) ||
         match(factor, m_Shuffle(m_Value(), m_Value(), m_ZeroMask())) ||
         match(factor, m_CheckedInt([](const APInt &number) {
                 return number.isIntN(32) || number.isSignedIntN(32);
               }));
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

const Price &Pricer::use(Work work, double count, double depth) {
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
  return price_;
}

const Price &Pricer::stall(double cycles, double latency) {
  price_.instructions += 2;
  price_.busy[Price::Stall] += cycles;
  price_.latency += latency;
  return price_;
}

const Price &Pricer::scalarize(double cyclesEach) {
  use(Shuffle, 4 * widthOf(like_) / registers());
  return stall(cyclesEach * widthOf(like_), 10);
}

const Price &Pricer::priceScalar() {
  switch (instruction_.getOpcode()) {
  case Instruction::Trunc:
    return price_;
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

const Price &Pricer::priceShift(unsigned amount, double count) {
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
  return price_;
}

const Price &Pricer::priceMultiply() {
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
  return use(bits_ <= 16 ? Multiply16 : Multiply32);
}

const Price &Pricer::priceBitCast() {
  if (operand(0)->getType()->isVectorTy() == isVector())
    return price_;
  const bool toScalar = !isVector();
  like_ = toScalar ? operand(0) : like_;
  // NEON weighs the lanes of a mask, and adds them up. Without mask registers, x86 tests each bit.
  const bool isSlow = bitsOf(like_) == 1 && (target_.neon || (!toScalar && !target_.maskRegisters));
  return use(toScalar ? ToScalar : FromScalar, isSlow ? 3 : 1, isSlow ? 2 : 1);
}

const Price &Pricer::priceResize() {
  const bool crosses =
      widthOf(like_) * bitsOf(like_) > TargetDescription::blockBits && target_.avx2;
  if (!isa<TruncInst>(instruction_))
    return isa<LoadInst>(operand(0)) ? use(Shuffle, target_.blends ? 0.6 : 2)
                                     : use(crosses ? Extend : Shuffle, target_.blends ? 1 : 2);
  if (target_.neon || target_.maskRegisters)
    return move((target_.neon ? 0.75 : 1.5) * registers());
  if (target_.byteShuffle && !crosses && registers() == 1)
    return move(1);
  // Masks, packs, and a permute after each pack that has left the blocks out of order.
  simple();
  const double packs = std::max(1.0, registers() - registersFor(&instruction_, target_));
  return move(0.75 * registers() + (crosses ? 1.5 * packs : 0));
}

const Price &Pricer::priceCast() {
  const Value *from = operand(0);
  if (isa<BitCastInst>(instruction_))
    return priceBitCast();
  // Without mask registers, a mask is its own extension.
  if (isa<SExtInst>(instruction_) && bitsOf(from) == 1 && !target_.maskRegisters &&
      heldBits(from) == bits_)
    return price_;
  if (bitsOf(from) == 1 || bits_ == 1)
    return simple(target_.maskRegisters || heldBits(from) == bits_ ? 1 : 2);
  like_ = bitsOf(from) > bits_ ? from : like_;
  if (bitsOf(like_) > 64)
    return scalarize(1);
  if (isa<ZExtInst, SExtInst, TruncInst>(instruction_))
    return priceResize();
  const Value *integer = isFloat() ? from : &instruction_;
  if (!target_.hasEveryIntegerForm() && integer->getType()->isIntOrIntVectorTy(64))
    return scalarize(0.5);
  if (isa<UIToFPInst, FPToUIInst>(instruction_) && !target_.hasEveryIntegerForm() &&
      bitsOf(integer) == 32)
    simple(5, 4);
  if (bitsOf(from) != bits_)
    use(isFloat() && bitsOf(from) < bits_ ? Shuffle : Extend);
  return use(Convert);
}

const Price &Pricer::priceVector() {
  if (isa<CastInst>(instruction_))
    return priceCast();
  if (bits_ > 64)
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
  return target_.blends ? use(Blend) : simple(3, 2);
}

bool Pricer::priceHalves() {
  const auto isHalf = [](const Value *value) {
    return value->getType()->getScalarType()->is16bitFPTy();
  };
  const auto isConverted = [&](const Value *value) {
    return isHalf(value) && !isa<Constant>(value);
  };
  const double conversions = count_if(instruction_.operands(), isConverted) + isHalf(&instruction_);
  const bool computes = isa<BinaryOperator, FCmpInst, IntrinsicInst>(instruction_) ||
                        (isa<CastInst>(instruction_) && !isa<BitCastInst>(instruction_));
  if (conversions == 0 || !computes)
    return false;
  const auto isBrain = [](const Value *value) {
    return value->getType()->getScalarType()->isBFloatTy();
  };
  if (!target_.convertsHalves || isBrain(&instruction_) || isBrain(operand(0))) {
    stall(conversions * callCycles / 2 * widthOf(like_), 20);
    return true;
  }
  if (target_.computesHalves)
    return false;
  // Where the lanes are counted as halves, their floats fill twice the registers.
  const bool isResize = isa<FPExtInst, FPTruncInst>(instruction_);
  like_ = isResize && bitsOf(operand(0)) > bits_ ? operand(0) : like_;
  const double floats = isVector() && bitsOf(like_) == 16
                            ? divideCeil(32 * widthOf(like_), target_.vectorBits) / registers()
                            : 1;
  use(Convert, floats * conversions, std::min(conversions, 2.0));
  return isResize;
}

Price Pricer::run() {
  if (isFree(instruction_, target_) || priceAccess() || priceHalves())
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
