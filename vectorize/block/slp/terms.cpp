#include "vectorize/block/slp/terms.hpp"

#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize::slp {
namespace {

RecurKind floatKindOf(const Instruction &step) {
  if (!step.hasAllowReassoc() || !step.hasNoSignedZeros())
    return RecurKind::None;
  if (step.getOpcode() == Instruction::FAdd || match(&step, m_Intrinsic<Intrinsic::fmuladd>()))
    return RecurKind::FAdd;
  if (match(&step, m_Intrinsic<Intrinsic::minnum>()))
    return RecurKind::FMin;
  if (match(&step, m_Intrinsic<Intrinsic::maxnum>()))
    return RecurKind::FMax;
  return step.getOpcode() == Instruction::FMul ? RecurKind::FMul : RecurKind::None;
}

/// Other differences are better left as leaves.
bool subtractsInSum(const Instruction &step) {
  return step.getOpcode() == Instruction::Sub && any_of(step.operands(), [](const Value *term) {
           return match(term, m_OneUse(m_Add(m_Value(), m_Value()))) ||
                  match(term, m_OneUse(m_Sub(m_Value(), m_Value())));
         });
}

} // namespace

RecurKind kindOf(const Value *value) {
  const auto *step = dyn_cast<Instruction>(value);
  if (!step || !isLaneType(step->getType()) ||
      !isa<BinaryOperator, IntrinsicInst, SelectInst>(step))
    return RecurKind::None;
  if (step->getType()->isFloatingPointTy())
    return floatKindOf(*step);
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(step)) {
    if (extreme->isSigned())
      return extreme->isMin() ? RecurKind::SMin : RecurKind::SMax;
    return extreme->isMin() ? RecurKind::UMin : RecurKind::UMax;
  }
  if (step->getOpcode() == Instruction::And || match(step, m_LogicalAnd()))
    return RecurKind::And;
  if (step->getOpcode() == Instruction::Or || match(step, m_LogicalOr()))
    return RecurKind::Or;
  if (step->getOpcode() == Instruction::Xor)
    return RecurKind::Xor;
  if (step->getOpcode() == Instruction::Mul)
    return RecurKind::Mul;
  return step->getOpcode() == Instruction::Add || subtractsInSum(*step) ? RecurKind::Add
                                                                        : RecurKind::None;
}

SmallVector<Value *, 2> termsOf(const Instruction &step) {
  if (match(&step, m_Intrinsic<Intrinsic::fmuladd>()))
    return {step.getOperand(2)};
  return {step.getOperand(0),
          step.getOperand(isa<SelectInst>(step) && match(&step, m_LogicalOr()) ? 2 : 1)};
}

bool isInnerStep(const Value *term, const Instruction &user) {
  return term->hasOneUse() && kindOf(term) == kindOf(&user) &&
         cast<Instruction>(term)->getParent() == user.getParent();
}

Flag flagOf(Value *leaf) {
  Value *condition = nullptr;
  const APInt *number = nullptr;
  Flag flag;
  if (match(leaf, m_Select(m_Value(condition), m_Power2(number), m_Zero())))
    flag = {condition, number->logBase2()};
  else if (match(leaf, m_Shl(m_ZExt(m_Value(condition)), m_APInt(number))))
    flag = {condition, static_cast<unsigned>(number->getLimitedValue(maxLanes))};
  else if (match(leaf, m_ZExt(m_Value(condition))))
    flag = {condition, 0};
  return flag.condition && flag.condition->getType()->isIntegerTy(1) &&
                 flag.bit < leaf->getType()->getScalarSizeInBits()
             ? flag
             : Flag{};
}

std::optional<Likeness::Pair> differenceOf(Value *leaf) {
  Value *a = nullptr;
  Value *b = nullptr;
  if (match(leaf, m_ZExtOrSelf(m_Intrinsic<Intrinsic::abs>(
                      m_Sub(m_ZExt(m_Value(a)), m_ZExt(m_Value(b)))))) &&
      a->getType()->isIntegerTy(8) && b->getType()->isIntegerTy(8))
    return Likeness::Pair{a, b, true};
  if (match(leaf, m_ZExt(m_Value(a))) && a->getType()->isIntegerTy(8))
    return Likeness::Pair{a, ConstantInt::get(a->getType(), 0), true};
  return std::nullopt;
}

size_t moveLoneLoadsLast(MutableArrayRef<Value *> leaves, Memory &memory) {
  const auto loadOf = [](Value *leaf) {
    Instruction *load = nullptr;
    return match(leaf, m_ZExtOrSExt(m_Instruction(load))) && isLaneAccess(load) ? load : nullptr;
  };
  DenseSet<std::pair<unsigned, std::int64_t>> places;
  for (Value *leaf : leaves)
    if (const Instruction *load = loadOf(leaf))
      places.insert({memory.addressOf(*load).stream, memory.addressOf(*load).offset});
  const auto hasNeighbour = [&](Value *leaf) {
    const Instruction *load = loadOf(leaf);
    if (!load)
      return true;
    const auto [stream, offset] = memory.addressOf(*load);
    return places.contains({stream, offset - bytesOf(*load)}) ||
           places.contains({stream, offset + bytesOf(*load)});
  };
  auto sorted = filter_to_vector(leaves, hasNeighbour);
  const size_t count = sorted.size();
  append_range(sorted, make_filter_range(leaves, std::not_fn(hasNeighbour)));
  copy(sorted, leaves.begin());
  return count;
}

} // namespace lanewise::vectorize::slp
