// An operation is rewritten only if the negation is its one user, so the old one dies.
//
// Integers are negated modulo 2^n, which any sum or product passes on. Wrap flags are dropped,
// since they do not survive a change of sign at the smallest value. Floats change sign exactly
// through products, quotients and conversions; a sum of zero is +0 either way round, so sums need
// the flag `nsz`.
#include "vectorize/block/negate/sinking.hpp"

#include "vectorize/block/lanes/assemble.hpp"

#include <llvm/IR/PatternMatch.h>

#include <llvm/Analysis/LoopInfo.h>
#include <utility>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

constexpr unsigned maxDepth = 8;

bool keepsNone(const Signs &signs) { return !is_contained(signs, 1); }

class Sinker {
public:
  Sinker(Draft &draft, long &budget, const Loop *loop)
      : draft_(draft), budget_(budget), loop_(loop) {}

  Value *sink(Value *value, const Signs &signs, unsigned uses = 1) {
    if (!is_contained(signs, -1))
      return value;
    if (match(value, m_ImmConstant()))
      return ofConstant(cast<Constant>(value), signs);
    if (Value *result = ofInvariant(value, signs))
      return result;
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || depth_ == maxDepth || --budget_ < 0 ||
        !isLaneType(value->getType()->getScalarType()))
      return nullptr;
    const Draft::Mark start = draft_.mark();
    ++depth_;
    Value *result = rewrite(*instruction, signs, value->hasNUses(uses));
    --depth_;
    if (!result)
      draft_.undo(start);
    return result;
  }

private:
  Value *negation(Value *value) {
    IRBuilderBase &ir = draft_.ir();
    return value->getType()->isFPOrFPVectorTy() ? ir.CreateFNeg(value) : ir.CreateNeg(value);
  }

  /// What a loop does not change gets the signs of its lanes once, ahead of it.
  Value *ofInvariant(Value *value, const Signs &signs) {
    if (!loop_ || keepsNone(signs) || !loop_->isLoopInvariant(value) ||
        !loop_->getLoopPredecessor() ||
        !isa<BranchInst>(loop_->getLoopPredecessor()->getTerminator()) ||
        !isLaneType(value->getType()->getScalarType()))
      return nullptr;
    draft_.at(loop_->getLoopPredecessor()->getTerminator());
    return blend(draft_, value, negation(value), [&](unsigned lane) { return signs[lane] < 0; });
  }

  Value *ofConstant(Constant *constant, const Signs &signs) {
    if (!constant->getType()->isVectorTy())
      return negation(constant);
    SmallVector<Constant *, 16> lanes;
    for (auto [index, sign] : enumerate(signs)) {
      Constant *lane = constant->getAggregateElement(index);
      lanes.push_back(sign < 0 ? cast<Constant>(negation(lane)) : lane);
    }
    return ConstantVector::get(lanes);
  }

  /// A copy of the instruction in its place, with some operands changed and no wrap flags. Null if
  /// an operand is.
  Value *copyWith(Instruction &old, ArrayRef<std::pair<unsigned, Value *>> operands) {
    if (is_contained(make_second_range(operands), nullptr))
      return nullptr;
    Instruction *copy = old.clone();
    for (const auto &[index, operand] : operands)
      copy->setOperand(index, operand);
    if (!isa<FPMathOperator>(copy))
      copy->dropPoisonGeneratingFlags();
    copy->dropPoisonGeneratingReturnAttributes();
    copy->dropUBImplyingAttrsAndMetadata();
    return draft_.at(&old).Insert(copy);
  }

  std::pair<unsigned, Value *> signedOperand(Instruction &old, unsigned index, const Signs &signs) {
    return {index, sink(old.getOperand(index), signs)};
  }

  Value *ofProduct(Instruction &product, const Signs &signs) {
    Value *result = copyWith(product, signedOperand(product, 1, signs));
    return result ? result : copyWith(product, signedOperand(product, 0, signs));
  }

  Value *subtract(Instruction &old, Value *left, Value *right) {
    IRBuilderBase &ir = draft_.at(&old);
    return isa<FPMathOperator>(old) ? ir.CreateFSubFMF(left, right, &old)
                                    : ir.CreateSub(left, right);
  }

  Value *ofSum(Instruction &sum, const Signs &signs) {
    if (isa<FPMathOperator>(sum) && !sum.hasNoSignedZeros())
      return nullptr;
    const bool isDifference =
        sum.getOpcode() == Instruction::Sub || sum.getOpcode() == Instruction::FSub;
    if (!keepsNone(signs)) {
      if (sum.getOpcode() == Instruction::Or)
        return nullptr;
      return copyWith(sum, {signedOperand(sum, 0, signs), signedOperand(sum, 1, signs)});
    }
    if (isDifference)
      return subtract(sum, sum.getOperand(1), sum.getOperand(0));
    for (const unsigned index : {1U, 0U})
      if (Value *term = sink(sum.getOperand(index), signs))
        return subtract(sum, term, sum.getOperand(1 - index));
    return nullptr;
  }

  Value *ofMultiplyAdd(Instruction &sum, const Signs &signs) {
    if (!sum.hasNoSignedZeros())
      return nullptr;
    auto factor = signedOperand(sum, 1, signs);
    if (!factor.second)
      factor = signedOperand(sum, 0, signs);
    return copyWith(sum, {factor, signedOperand(sum, 2, signs)});
  }

  Value *ofShift(Instruction &shift, const Signs &signs) {
    Value *value = shift.getOperand(0);
    Value *amount = shift.getOperand(1);
    if (shift.getOpcode() != Instruction::Shl) {
      // The sign bit, as 0 or 1, is minus the sign as 0 or -1.
      if (!keepsNone(signs) ||
          !match(amount, m_SpecificInt(shift.getType()->getScalarSizeInBits() - 1)))
        return nullptr;
      return draft_.at(&shift).CreateBinOp(
          shift.getOpcode() == Instruction::LShr ? Instruction::AShr : Instruction::LShr, value,
          amount);
    }
    if (Value *result = copyWith(shift, signedOperand(shift, 0, signs)))
      return result;
    if (!match(amount, m_ImmConstant()))
      return nullptr;
    IRBuilderBase &ir = draft_.at(&shift);
    return ir.CreateMul(value,
                        sink(ir.CreateShl(ConstantInt::get(shift.getType(), 1), amount), signs));
  }

  /// -x is ~x + 1.
  Value *ofXor(Instruction &bits, const Signs &signs) {
    Constant *mask = nullptr;
    if (!keepsNone(signs) || !match(bits.getOperand(1), m_ImmConstant(mask)))
      return nullptr;
    IRBuilderBase &ir = draft_.at(&bits);
    Value *inverse = match(mask, m_AllOnes())
                         ? bits.getOperand(0)
                         : ir.CreateXor(bits.getOperand(0), ir.CreateNot(mask));
    return ir.CreateAdd(inverse, ConstantInt::get(bits.getType(), 1));
  }

  /// A divisor of 1 would become -1, which traps on the smallest value; that value has no negation.
  Value *ofQuotient(Instruction &quotient, const Signs &signs) {
    const auto isSafe = [](const APInt &divisor) {
      return !divisor.isOne() && !divisor.isMinSignedValue();
    };
    if (!match(quotient.getOperand(1), m_CheckedInt(isSafe)))
      return nullptr;
    return copyWith(quotient, signedOperand(quotient, 1, signs));
  }

  Value *ofSelect(Instruction &select, const Signs &signs) {
    // The arms of c ? -x : x change places. The negation is made anew, since the old one may be
    // poison in lanes where it was not chosen.
    for (const unsigned arm : {1U, 2U})
      if (const auto flip = matchFlip(select.getOperand(arm));
          flip && keepsNone(signs) && keepsNone(flip->signs) && !is_contained(flip->signs, 0) &&
          flip->value == select.getOperand(3 - arm)) {
        draft_.at(&select);
        return copyWith(select, {{arm, flip->value}, {3 - arm, negation(flip->value)}});
      }
    return copyWith(select, {signedOperand(select, 1, signs), signedOperand(select, 2, signs)});
  }

  Value *ofPhi(PHINode &phi, const Signs &signs) {
    SmallVector<Value *, 4> values;
    for (Value *value : phi.incoming_values())
      if (!values.emplace_back(sink(value, signs)))
        return nullptr;
    PHINode *copy = draft_.at(&phi).CreatePHI(phi.getType(), values.size());
    for (auto [value, from] : zip_equal(values, phi.blocks()))
      copy->addIncoming(value, from);
    return copy;
  }

  /// Each operand gets the signs of the lanes that it gives.
  Value *ofMove(Instruction &move, const Signs &signs) {
    SmallVector<std::pair<unsigned, Value *>, 2> operands;
    for (const Use &operand : move.operands()) {
      const unsigned index = operand.getOperandNo();
      if (isa<SelectInst>(move) ? index == 0
                                : std::cmp_equal(index, (isa<ExtractElementInst>(move) ? 1 : 2)))
        continue;
      Signs own(widthOf(operand));
      for (auto [lane, sign] : enumerate(signs)) {
        const Lane from = stepBack(move, lane);
        if (sign && from.value == operand.get() &&
            std::exchange(own[std::max(from.index, 0)], sign) == -sign)
          return nullptr;
      }
      operands.push_back(signedOperand(move, index, own));
    }
    return copyWith(move, operands);
  }

  Value *ofFlip(Instruction &old, Flip flip, const Signs &signs, bool dies) {
    for (auto [own, wanted] : zip_equal(flip.signs, signs))
      own *= wanted;
    if (Value *result = sink(flip.value, flip.signs, dies ? flip.uses : 0); result || !dies)
      return result;
    // Two sets of signs are no dearer than one.
    draft_.at(&old);
    Value *negated = negation(flip.value);
    return keepsNone(flip.signs) ? negated : blend(draft_, flip.value, negated, [&](unsigned lane) {
      return flip.signs[lane] < 0;
    });
  }

  Value *rewrite(Instruction &old, const Signs &signs, bool dies) {
    if (const auto flip = matchFlip(&old))
      return ofFlip(old, *flip, signs, dies);
    if (!dies || old.getParent()->isEHPad())
      return nullptr;
    if (isMove(&old))
      return ofMove(old, signs);
    if (isMultiplyAdd(&old))
      return ofMultiplyAdd(old, signs);
    switch (old.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::FAdd:
    case Instruction::FSub:
      return ofSum(old, signs);
    case Instruction::Or:
      return cast<PossiblyDisjointInst>(old).isDisjoint() ? ofSum(old, signs) : nullptr;
    case Instruction::Mul:
    case Instruction::FMul:
    case Instruction::FDiv:
      return ofProduct(old, signs);
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
      return ofShift(old, signs);
    case Instruction::Xor:
      return ofXor(old, signs);
    case Instruction::SDiv:
      return ofQuotient(old, signs);
    case Instruction::ZExt:
    case Instruction::SExt:
      if (!keepsNone(signs) || !old.getOperand(0)->getType()->isIntOrIntVectorTy(1))
        return nullptr;
      return draft_.at(&old).CreateIntCast(old.getOperand(0), old.getType(), isa<ZExtInst>(old));
    case Instruction::Trunc:
    case Instruction::FPExt:
    case Instruction::FPTrunc:
    case Instruction::Freeze:
      return copyWith(old, signedOperand(old, 0, signs));
    case Instruction::Select:
      return ofSelect(old, signs);
    case Instruction::PHI:
      return ofPhi(cast<PHINode>(old), signs);
    default:
      return nullptr;
    }
  }

  Draft &draft_;
  long &budget_;
  const Loop *loop_;
  unsigned depth_ = 0;
};

} // namespace

Value *sinkSigns(Draft &draft, const Flip &flip, long &budget) {
  const auto *start = dyn_cast<Instruction>(flip.value);
  return Sinker(draft, budget, start ? draft.loops().getLoopFor(start->getParent()) : nullptr)
      .sink(flip.value, flip.signs, flip.uses);
}

} // namespace lanewise::vectorize
