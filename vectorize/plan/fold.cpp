// The builder's local simplifications.
#include "vectorize/plan/builder.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/Instructions.h>

#include <utility>

using namespace llvm;

namespace lanewise::vectorize {

Recipe *Builder::foldConstants(Op op, Type *type, ArrayRef<Recipe *> operands,
                               const Details &details) {
  SmallVector<Constant *, 3> known;
  for (const Recipe *operand : operands) {
    if (!operand->constant())
      return nullptr;
    known.push_back(operand->constant());
  }
  const OpInfo &info = infoOf(op);
  Constant *folded = nullptr;
  if (info.kind == OpKind::Binary)
    folded = ConstantFoldBinaryOpOperands(info.instruction, known[0], known[1], layout_);
  else if (info.kind == OpKind::Cast)
    folded = ConstantFoldCastOperand(info.instruction, known[0], type, layout_);
  else if (op == Op::Compare)
    folded = ConstantFoldCompareInstOperands(details.code, known[0], known[1], layout_);
  else if (op == Op::Select)
    folded = ConstantFoldSelectInstruction(known[0], known[1], known[2]);
  else if (op == Op::Splat)
    folded = ConstantVector::getSplat(llvm::cast<VectorType>(type)->getElementCount(), known[0]);
  else if (op == Op::Shuffle)
    folded = ConstantFoldShuffleVectorInstruction(known[0], known[1], details.lanes);
  else if (op == Op::Extract)
    folded = ConstantFoldExtractElementInstruction(known[0], known[1]);
  else if (op == Op::Insert)
    folded = ConstantFoldInsertElementInstruction(known[0], known[1], known[2]);
  else if (op == Op::Intrinsic && known.size() == 2 && type->isIntegerTy())
    folded = ConstantFoldBinaryIntrinsic(details.code, known[0], known[1], type, nullptr);
  return folded ? plan_.liveIn(folded) : nullptr;
}

Recipe *Builder::foldBinary(Op op, Recipe *left, Recipe *right) {
  const APInt *number = right->integer();
  if (!number)
    return op == Op::Sub && left == right ? zero(left->type()) : nullptr;
  if ((number->isZero() && is_contained({Op::Mul, Op::And}, op)) ||
      (number->isAllOnes() && op == Op::Or))
    return right;
  if (number->isZero() &&
      is_contained({Op::Add, Op::Sub, Op::Or, Op::Xor, Op::Shl, Op::LShr, Op::AShr}, op))
    return left;
  if ((number->isOne() && (op == Op::Mul || op == Op::UDiv)) ||
      (number->isAllOnes() && op == Op::And))
    return left;
  if (is_contained({Op::Add, Op::Xor, Op::Mul}, op) && left->is(op) && left->operand(1)->constant())
    return binary(op, left->operand(0), binary(op, left->operand(1), right));
  return nullptr;
}

Recipe *Builder::foldCast(Op op, Type *type, Recipe *value) {
  if (value->type() == type)
    return value;
  if (op == Op::BitCast && value->is(Op::BitCast))
    return bitCast(value->operand(0), type);
  const bool resizes = op == Op::Trunc || op == value->op() || value->is(Op::ZExt);
  if (is_contained({Op::Trunc, Op::ZExt, Op::SExt}, op) && value->isExtension() && resizes)
    return resize(value->operand(0), laneBits(type), value->is(Op::SExt));
  if (op == Op::ZExt && value->is(Op::Trunc) && type->isVectorTy() && value->bits() > 1 &&
      laneBits(type) <= value->operand(0)->bits() && value->bits() < 64)
    return binary(Op::And, resize(value->operand(0), laneBits(type)), maxUIntN(value->bits()));
  if (op != Op::Trunc)
    return nullptr;
  if (value->is(Op::Trunc))
    return resize(value->operand(0), laneBits(type));
  if (value->is(Op::Induction))
    return make(
        Op::Induction, type,
        {resize(value->operand(0), laneBits(type)), resize(value->operand(1), laneBits(type))});
  if (value->is(Op::Select) && value->operand(1)->constant() && value->operand(2)->constant())
    return select(value->operand(0), resize(value->operand(1), laneBits(type)),
                  resize(value->operand(2), laneBits(type)));
  return nullptr;
}

Recipe *Builder::foldSelect(Recipe *condition, Recipe *taken, Recipe *otherwise) {
  if (condition->isAllOnes() || taken == otherwise)
    return taken;
  if (condition->isZero())
    return otherwise;
  if (taken->type() == condition->type()) {
    if ((taken->isAllOnes() || taken == condition) && otherwise->isZero())
      return condition;
    if (taken->isZero() && otherwise->isAllOnes())
      return invert(condition);
    // Masks keep the forms that `both` and `either` give them.
    if (taken->isZero())
      return both(invert(condition), otherwise);
    if (otherwise->isAllOnes())
      return either(invert(condition), taken);
    return nullptr;
  }
  if (condition->is(Op::Xor) && condition->operand(1)->isAllOnes()) {
    std::swap(taken, otherwise);
    return select(condition->operand(0), taken, otherwise);
  }
  return nullptr;
}

Recipe *Builder::foldExtract(Recipe *vector, Recipe *lane) {
  if (vector->is(Op::Splat))
    return vector->operand(0);
  const APInt *number = lane->integer();
  if (!number)
    return nullptr;
  if (vector->is(Op::Insert) && vector->operand(2)->integer())
    return vector->operand(2) == lane ? vector->operand(1) : extract(vector->operand(0), lane);
  if (vector->is(Op::Shuffle) && vector->details.lanes[number->getZExtValue()] >= 0) {
    const unsigned source = vector->details.lanes[number->getZExtValue()];
    const unsigned width = vector->operand(0)->width();
    return extract(vector->operand(source / width), source % width);
  }
  // One move to a scalar register serves all the lanes of a mask.
  if (vector->bits() == 1 && vector->width() > 1 && vector->width() <= 64)
    return isNonZero(binary(Op::And, resize(maskBits(freeze(vector)), 64),
                            std::int64_t{1} << number->getZExtValue()));
  return nullptr;
}

/// A slice of a concatenation is a slice of one of its halves.
Recipe *Builder::foldSlice(Type *type, Recipe *whole, ArrayRef<int> lanes) {
  const auto countsUp = [](ArrayRef<int> numbers) {
    return numbers.front() >= 0 && all_of(enumerate(numbers), [&](const auto &entry) {
             return entry.value() == numbers.front() + static_cast<int>(entry.index());
           });
  };
  const unsigned count = llvm::cast<FixedVectorType>(type)->getNumElements();
  if (!whole->is(Op::Shuffle) || !countsUp(lanes) ||
      std::cmp_greater_equal(lanes.back(), whole->width()))
    return nullptr;
  const ArrayRef<int> sources = whole->details.lanes.slice(lanes.front(), count);
  const unsigned half = whole->operand(0)->width();
  if (!countsUp(sources) || sources.front() / half != sources.back() / half)
    return nullptr;
  return slice(whole->operand(sources.front() / half), sources.front() % half, count);
}

Recipe *Builder::fold(Op op, Type *type, ArrayRef<Recipe *> operands, const Details &details) {
  if (Recipe *constant = foldConstants(op, type, operands, details))
    return constant;
  if (infoOf(op).kind == OpKind::Binary)
    return foldBinary(op, operands[0], operands[1]);
  if (infoOf(op).kind == OpKind::Cast)
    return foldCast(op, type, operands[0]);
  switch (op) {
  case Op::Select:
    return foldSelect(operands[0], operands[1], operands[2]);
  case Op::Extract:
    return foldExtract(operands[0], operands[1]);
  case Op::Offset:
    return operands[1]->isZero() && type == operands[0]->type() ? operands[0] : nullptr;
  case Op::Shuffle: {
    const auto width = static_cast<int>(operands[0]->width());
    if (type == operands[0]->type() && ShuffleVectorInst::isIdentityMask(details.lanes, width))
      return operands[*max_element(details.lanes) / width];
    if (Recipe *piece = foldSlice(type, operands[0], details.lanes))
      return piece;
    if (operands[0]->is(Op::Splat) && *max_element(details.lanes) < width)
      return splat(operands[0]->operand(0), details.lanes.size());
    return nullptr;
  }
  default:
    return nullptr;
  }
}

} // namespace lanewise::vectorize
