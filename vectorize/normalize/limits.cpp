#include "vectorize/normalize/limits.hpp"

using namespace llvm;

namespace lanewise::vectorize {

Line Line::movedBy(std::int64_t distance) const {
  Line moved = *this;
  moved.offset = static_cast<std::int64_t>(static_cast<std::uint64_t>(offset) + distance);
  return moved;
}

Limits::Limits(Instruction *place)
    : ir(place->getContext(), InstSimplifyFolder(place->getDataLayout()),
         IRBuilderCallbackInserter([this](Instruction *made) { emitted_.emplace_back(made); })) {
  ir.SetInsertPoint(place);
}

Limits::~Limits() {
  for (Value *value : reverse(emitted_))
    if (value && value->use_empty() && !isa<StoreInst>(value))
      cast<Instruction>(value)->eraseFromParent();
}

Value *Limits::shared(Value *value) {
  if (emitted_.empty() || emitted_.back() != value)
    return value;
  for (Value *known : emitted_)
    if (known && cast<Instruction>(known)->isIdenticalTo(cast<Instruction>(value)))
      return known;
  return value;
}

Value *Limits::startOf(const Line &line) {
  Type *type = line.base->getType();
  if (line.offset == 0)
    return line.base;
  if (type->isPointerTy())
    return shared(ir.CreatePtrAdd(line.base, ir.getInt64(line.offset)));
  return shared(ir.CreateAdd(line.base, ir.CreateTrunc(ir.getInt64(line.offset), type)));
}

Value *Limits::asInteger(Value *value) {
  return value->getType()->isPointerTy() ? shared(ir.CreatePtrToInt(value, ir.getInt64Ty()))
                                         : value;
}

Value *Limits::stepsIn(Value *distance, std::int64_t step) {
  return ir.CreateUDiv(ir.CreateZExt(distance, ir.getInt64Ty()), ir.getInt64(std::abs(step)));
}

Value *Limits::ifTrue(Value *condition, Value *limit) {
  return ir.CreateSelect(condition, limit, ir.getInt64(0));
}

Value *Limits::least(Value *first, Value *second) {
  return ir.CreateBinaryIntrinsic(Intrinsic::umin, first, second);
}

Value *Limits::whileTrue(CmpInst::Predicate predicate, Line left, Line right) {
  if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) {
    std::swap(left, right);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  Value *low = asInteger(startOf(left));
  Value *high = asInteger(startOf(right));
  const std::int64_t closing = left.step - right.step;
  if (closing != 0 && predicate == CmpInst::ICMP_EQ)
    return ir.getInt64(0);
  if (closing != 0 && predicate == CmpInst::ICMP_NE)
    return stepsIn(closing > 0 ? ir.CreateSub(high, low) : ir.CreateSub(low, high), closing);

  Value *limit = unlimited();
  if (closing > 0) {
    Value *gap = ir.CreateSub(high, low);
    if (CmpInst::isStrictPredicate(predicate))
      gap = ir.CreateSub(gap, ConstantInt::get(gap->getType(), 1));
    limit = ir.CreateAdd(stepsIn(gap, closing), ir.getInt64(1));
  }
  // Moving apart, either side will wrap in the end.
  const unsigned bits = low->getType()->getIntegerBitWidth();
  const APInt lowest =
      CmpInst::isSigned(predicate) ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
  if (left.step < 0 && !ICmpInst::isEquality(predicate))
    limit = least(limit, stepsIn(ir.CreateSub(low, ir.getInt(lowest)), left.step));
  if (right.step > 0 && !ICmpInst::isEquality(predicate))
    limit = least(limit, stepsIn(ir.CreateSub(ir.getInt(lowest - 1), high), right.step));
  return ifTrue(ir.CreateICmp(predicate, low, high), limit);
}

Value *Limits::whileWithin(const Line &line, const APInt &low, const APInt &high) {
  Value *start = startOf(line);
  Value *above = ir.CreateSub(start, ir.getInt(low));
  Value *room = line.step < 0 ? above : ir.CreateSub(ir.getInt(high), start);
  return ifTrue(ir.CreateICmpULE(above, ir.getInt(high - low)),
                line.step == 0 ? unlimited() : stepsIn(room, line.step));
}

/// For a line that starts in [0, highest].
Value *Limits::whileUpTo(const Line &line, Value *highest) {
  if (line.step == 0)
    return unlimited();
  Value *room = line.step > 0 ? ir.CreateSub(highest, line.base) : line.base;
  return ir.CreateAdd(stepsIn(room, line.step), ir.getInt64(1));
}

Division Limits::divide(const Line &dividend, const Line &divisor, bool isSigned) {
  const unsigned bits = dividend.base->getType()->getIntegerBitWidth();
  const APInt top = isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  Value *one = ir.getIntN(bits, 1);
  Value *period = shared(ir.CreateFreeze(startOf(divisor)));
  Value *highest = ir.CreateSub(period, one);
  Value *safe = shared(ir.CreateBinaryIntrinsic(Intrinsic::umax, period, one));
  Value *remainder = shared(ir.CreateURem(startOf(dividend), safe));
  Value *limit = whileWithin(dividend, APInt::getZero(bits), top);
  limit = least(limit, whileUpTo({remainder, 0, dividend.step}, highest));
  return {shared(ir.CreateUDiv(startOf(dividend), safe)), remainder,
          ifTrue(ir.CreateICmpULT(highest, ir.getInt(top)), limit)};
}

Division Limits::keepLowBits(const Line &value, const Line &mask) {
  Value *highest = startOf(mask);
  Value *remainder = shared(ir.CreateAnd(startOf(value), highest));
  Value *isMask = ir.CreateIsNull(ir.CreateAnd(startOf(mask.movedBy(1)), highest));
  return {nullptr, remainder, ifTrue(isMask, whileUpTo({remainder, 0, value.step}, highest))};
}

Value *Limits::distance(const Line &from, const Line &to) {
  Value *bases = shared(ir.CreateSub(asInteger(to.base), asInteger(from.base)));
  return startOf(Line{bases, to.offset}.movedBy(-static_cast<std::uint64_t>(from.offset)));
}

Value *Limits::whileApart(const Sweep &first, const Sweep &second) {
  const auto whileBelow = [&](const Sweep &low, const Sweep &high) {
    Value *gap = distance(low.line.movedBy(low.bytes), high.line);
    const std::int64_t closing =
        std::max<std::int64_t>(low.line.step, 0) - std::min<std::int64_t>(high.line.step, 0);
    return ifTrue(ir.CreateIsNotNeg(gap),
                  closing == 0 ? unlimited() : ir.CreateAdd(stepsIn(gap, closing), ir.getInt64(1)));
  };
  Value *below = whileBelow(first, second);
  return ir.CreateOr(below, whileBelow(second, first));
}

} // namespace lanewise::vectorize
