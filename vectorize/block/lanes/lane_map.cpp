#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool hasLanes(const Value *value) {
  return !isa<ScalableVectorType>(value->getType()) && widthOf(value) <= maxLanes &&
         isLaneType(value->getType()->getScalarType());
}

bool isIndexInto(const Value *vector, const Value *index) {
  const auto *constant = dyn_cast<ConstantInt>(index);
  return constant && constant->getValue().ult(widthOf(vector));
}

int indexOf(const Value *constant) { return cast<ConstantInt>(constant)->getZExtValue(); }

} // namespace

Lane stepBack(Instruction &move, int index) {
  if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&move)) {
    const int from = shuffle->getMaskValue(index);
    const int width = widthOf(move.getOperand(0));
    return from < 0 ? Lane{} : Lane{move.getOperand(from / width), from % width};
  }
  if (isa<ExtractElementInst>(move))
    return {move.getOperand(0), indexOf(move.getOperand(1))};
  if (isa<InsertElementInst>(move))
    return indexOf(move.getOperand(2)) == index ? Lane{move.getOperand(1)}
                                                : Lane{move.getOperand(0), index};
  const Constant *choice = cast<Constant>(move.getOperand(0))->getAggregateElement(index);
  return isa<PoisonValue>(choice) ? Lane{}
                                  : Lane{move.getOperand(choice->isOneValue() ? 1 : 2), index};
}

unsigned widthOf(const Value *value) {
  const auto *type = dyn_cast<FixedVectorType>(value->getType());
  return type ? type->getNumElements() : 1;
}

bool isLaneType(const Type *type) {
  return type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

bool isMove(const Value *value) {
  if (!isa<ShuffleVectorInst, InsertElementInst, ExtractElementInst, SelectInst>(value))
    return false;
  const auto *move = cast<Instruction>(value);
  const Value *first = move->getOperand(0);
  if (!hasLanes(move) || !hasLanes(first))
    return false;
  if (isa<SelectInst>(move))
    return isa<Constant>(first) && first->getType()->isVectorTy() &&
           all_of(seq(widthOf(first)), [&](unsigned index) {
             return isa_and_nonnull<ConstantInt, PoisonValue>(
                 cast<Constant>(first)->getAggregateElement(index));
           });
  return isa<ShuffleVectorInst>(move) ||
         isIndexInto(first, move->getOperand(move->getNumOperands() - 1));
}

bool isLanewise(const Value *value) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || !hasLanes(value) || instruction->isIntDivRem())
    return false;
  if (const auto *call = dyn_cast<IntrinsicInst>(value))
    return isTriviallyVectorizable(call->getIntrinsicID()) && !call->hasOperandBundles() &&
           call->doesNotAccessMemory() && !call->getType()->isIntOrIntVectorTy(1) &&
           all_of(call->args(), [&](const Use &argument) {
             return isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(),
                                                       argument.getOperandNo(), nullptr)
                        ? argument->getType()->isIntegerTy(1)
                        : argument->getType() == call->getType();
           });
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst>(value))
    return false;
  const Value *last = instruction->getOperand(instruction->getNumOperands() - 1);
  return hasLanes(last) && widthOf(last) == widthOf(value) &&
         last->getType()->isVectorTy() == value->getType()->isVectorTy();
}

bool isMultiplyAdd(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  return call &&
         (call->getIntrinsicID() == Intrinsic::fmuladd || call->getIntrinsicID() == Intrinsic::fma);
}

bool isSameOperation(const Instruction &first, const Instruction &second) {
  const auto haveOneType = [](const Value *one, const Value *other) {
    return one->getType()->getScalarType() == other->getType()->getScalarType();
  };
  if (first.getOpcode() != second.getOpcode() || !haveOneType(&first, &second))
    return false;
  if (const auto *call = dyn_cast<CallBase>(&first))
    return call->getIntrinsicID()
               ? call->getIntrinsicID() == cast<CallBase>(second).getIntrinsicID()
               : call->getCalledOperand() == cast<CallBase>(second).getCalledOperand();
  if (const auto *compare = dyn_cast<CmpInst>(&first);
      compare && compare->getPredicate() != cast<CmpInst>(second).getPredicate())
    return false;
  return !isa<CastInst, CmpInst>(first) || haveOneType(first.getOperand(0), second.getOperand(0));
}

User::op_range inputsOf(Instruction &instruction) {
  auto *call = dyn_cast<CallBase>(&instruction);
  return call ? call->args() : instruction.operands();
}

Lane trace(Lane lane, MoveFilter passes) {
  constexpr unsigned maxSteps = 2 * maxLanes;
  for (unsigned step = 0; step < maxSteps && lane.value; ++step) {
    if (auto *constant = dyn_cast<Constant>(lane.value)) {
      Constant *element = lane.isOfVector() ? constant->getAggregateElement(lane.index) : constant;
      if (!element)
        return lane;
      return isa<PoisonValue>(element) ? Lane{} : Lane{element};
    }
    if (!isMove(lane.value) || (passes && !passes(*cast<Instruction>(lane.value))))
      break;
    lane = stepBack(*cast<Instruction>(lane.value), lane.index);
  }
  return lane;
}

LaneMap traceLanes(Value *value, MoveFilter passes) {
  if (!value->getType()->isVectorTy())
    return {trace({value}, passes)};
  LaneMap lanes;
  for (const int index : seq<int>(widthOf(value)))
    lanes.push_back(trace({value, index}, passes));
  return lanes;
}

SmallVector<Value *, 4> sourcesOf(ArrayRef<Lane> lanes) {
  SmallVector<Value *, 4> sources;
  for (const Lane &lane : lanes)
    if (lane.isOfVector() && !is_contained(sources, lane.value))
      sources.push_back(lane.value);
  return sources;
}

} // namespace lanewise::vectorize
