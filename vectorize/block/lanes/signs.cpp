#include "vectorize/block/lanes/signs.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <utility>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

Value *negatedIn(Value *value) {
  Value *operand = nullptr;
  return match(value, m_Neg(m_Value(operand))) || match(value, m_FNeg(m_Value(operand))) ? operand
                                                                                         : nullptr;
}

/// If the value blends two vectors of which `areOpposite(minus, plus)`, the sign of each lane.
std::optional<Signs> signsOfBlend(Value *value, function_ref<bool(Value *, Value *)> areOpposite) {
  if (!isa<ShuffleVectorInst, SelectInst>(value) || !isMove(value))
    return std::nullopt;
  const auto *blend = cast<Instruction>(value);
  Value *minus = blend->getOperand(blend->getNumOperands() - 2);
  Value *plus = blend->getOperand(blend->getNumOperands() - 1);
  if (!areOpposite(minus, plus)) {
    std::swap(minus, plus);
    if (!areOpposite(minus, plus))
      return std::nullopt;
  }
  if (minus->getType() != value->getType() || isa<Constant>(plus))
    return std::nullopt;
  Signs signs;
  for (const Lane &lane :
       traceLanes(value, [&](const Instruction &move) { return &move == value; })) {
    if (lane.value && std::cmp_not_equal(lane.index, signs.size()))
      return std::nullopt;
    signs.push_back(lane.value ? 1 - 2 * (lane.value == minus) : 0);
  }
  return signs;
}

} // namespace

std::optional<Flip> matchFlip(Value *value) {
  if (Value *operand = negatedIn(value))
    return Flip{operand, Signs(widthOf(value), -1), 1};
  Flip flip;
  const auto signs = signsOfBlend(value, [&](Value *minus, Value *plus) {
    flip = {plus, {}, minus->hasOneUse() ? 2U : 0U};
    return negatedIn(minus) == plus;
  });
  if (!signs)
    return std::nullopt;
  flip.signs = *signs;
  return flip;
}

std::optional<SignedSum> matchSignedSum(Value *value) {
  SignedSum sum;
  const auto signs = signsOfBlend(value, [&](Value *minus, Value *plus) {
    const auto base = m_Deferred(sum.base);
    const auto term = m_Deferred(sum.term.value);
    const bool areFloats = match(minus, m_FSub(m_Value(sum.base), m_Value(sum.term.value))) &&
                           match(plus, m_c_FAdd(base, term));
    if (areFloats)
      sum.math = cast<Instruction>(minus)->getFastMathFlags() &
                 cast<Instruction>(plus)->getFastMathFlags();
    else if (!match(minus, m_Sub(m_Value(sum.base), m_Value(sum.term.value))) ||
             !match(plus, m_c_Add(base, term)))
      return false;
    sum.term.uses = minus->hasOneUse() && plus->hasOneUse() ? 2 : 0;
    return true;
  });
  if (!signs)
    return std::nullopt;
  sum.term.signs = *signs;
  return sum;
}

bool SignedSum::contracts() const {
  const auto *product = dyn_cast<BinaryOperator>(base);
  return product && product->getOpcode() == Instruction::FMul && product->hasAllowContract() &&
         math.allowContract() && product->hasNUses(2);
}

bool alternates(ArrayRef<int> signs, int first) {
  return signs.size() > 1 && all_of(seq(signs.size()), [&](size_t lane) {
           return signs[lane] == 0 || signs[lane] == (lane % 2 ? -first : first);
         });
}

bool isFusedBlend(Value *value, bool hasAddSub, bool hasMultiplyAdd) {
  if (!value->getType()->isFPOrFPVectorTy())
    return false;
  if (const auto sum = matchSignedSum(value)) {
    const bool contracts = hasMultiplyAdd && sum->contracts();
    return sum->term.uses && (((hasAddSub || contracts) && alternates(sum->term.signs, -1)) ||
                              (contracts && alternates(sum->term.signs, 1)));
  }
  const auto signs = signsOfBlend(value, [](Value *minus, Value *plus) {
    const auto *low = dyn_cast<IntrinsicInst>(minus);
    const auto *high = dyn_cast<IntrinsicInst>(plus);
    return low && high && isMultiplyAdd(low) && isMultiplyAdd(high) &&
           low->getOperand(0) == high->getOperand(0) && low->getOperand(1) == high->getOperand(1) &&
           negatedIn(low->getOperand(2)) == high->getOperand(2);
  });
  return hasMultiplyAdd && signs && (alternates(*signs, -1) || alternates(*signs, 1));
}

} // namespace lanewise::vectorize
