#include "vectorize/analysis/limits.hpp"

#include "vectorize/analysis/affine.hpp"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The lines that a footprint's ends follow.
struct Ends {
  static std::optional<Ends> of(const Footprint &bytes) {
    const auto low = constantOf(bytes.lowStride);
    const auto high = constantOf(bytes.highStride);
    return low && high ? std::optional(Ends{{bytes.low, *low}, {bytes.high, *high}}) : std::nullopt;
  }

  Line low;
  Line high;
};

} // namespace

Recipe *Limits::startOf(const Line &line) const {
  Recipe *start = build_.plan().liveIn(line.start);
  return start->type()->isPointerTy() ? build_.cast(Op::PtrToInt, start, build_.intType(64))
                                      : start;
}

Recipe *Limits::onlyIf(Recipe *condition, Recipe *limit) const {
  return build_.select(condition, limit, build_.index(0));
}

Recipe *Limits::valuesIn(Recipe *room, std::int64_t step) const {
  if (step == 0)
    return unlimited();
  Recipe *steps = build_.binary(Op::UDiv, build_.resize(room, 64), std::abs(step));
  return room->bits() < 64 || std::abs(step) > 1
             ? build_.add(steps, 1)
             : build_.intrinsic(Intrinsic::uadd_sat, {steps, build_.index(1)});
}

Recipe *Limits::whileTrue(CmpInst::Predicate predicate, Line left, Line right) const {
  if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) {
    std::swap(left, right);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  Recipe *lesser = startOf(left);
  Recipe *greater = startOf(right);
  Recipe *holds = build_.compare(predicate, lesser, greater);
  Recipe *apart = build_.sub(greater, lesser);
  const std::int64_t closing = left.step - right.step;
  if (ICmpInst::isEquality(predicate)) {
    if (closing == 0)
      return onlyIf(holds, unlimited());
    if (predicate == CmpInst::ICMP_EQ)
      return build_.index(0);
    Recipe *gap = closing > 0 ? apart : build_.negate(apart);
    return build_.binary(Op::UDiv, build_.resize(gap, 64), std::abs(closing));
  }

  Recipe *gap = build_.add(apart, CmpInst::isStrictPredicate(predicate) ? -1 : 0);
  Recipe *limit = valuesIn(gap, std::max<std::int64_t>(closing, 0));
  // Moving apart, either side will wrap in the end.
  Recipe *lowest =
      build_.integer(lesser->type(), CmpInst::isSigned(predicate) ? minIntN(lesser->bits()) : 0);
  const auto stopAfter = [&](Recipe *room, std::int64_t step) {
    limit = build_.intrinsic(Intrinsic::umin, {limit, valuesIn(room, step)});
  };
  if (left.step < 0)
    stopAfter(build_.sub(lesser, lowest), left.step);
  if (right.step > 0)
    stopAfter(build_.sub(build_.add(lowest, -1), greater), right.step);
  return onlyIf(holds, limit);
}

Recipe *Limits::whileWithin(const Line &line, const APInt &low, const APInt &high) const {
  Recipe *above = build_.sub(startOf(line), low.getSExtValue());
  Recipe *span = build_.integer(above->type(), (high - low).getSExtValue());
  return onlyIf(build_.compare(CmpInst::ICMP_ULE, above, span),
                valuesIn(line.step < 0 ? above : build_.sub(span, above), line.step));
}

Recipe *Limits::whileUpTo(const Line &line, Recipe *highest) const {
  return valuesIn(line.step > 0 ? build_.sub(highest, startOf(line)) : startOf(line), line.step);
}

Recipe *Limits::whileHolds(const assume::Fits &fact) const {
  const auto ends = Ends::of(fact.value);
  if (!ends)
    return nullptr;
  const APInt low(64, fact.low, /*isSigned=*/true);
  const APInt high(64, fact.high, /*isSigned=*/true);
  Recipe *lowFits = whileWithin(ends->low, low, high - 1);
  return build_.intrinsic(Intrinsic::umin, {lowFits, whileWithin(ends->high, low + 1, high)});
}

Recipe *Limits::whileHolds(const assume::Apart &fact) const {
  const auto first = Ends::of(fact.first);
  const auto second = Ends::of(fact.second);
  // Of two that move the same way, one would only chase the other in short hops.
  if (!first || !second || (first->high.step > 0 && second->high.step > 0) ||
      (first->low.step < 0 && second->low.step < 0))
    return nullptr;
  const auto whileBelow = [&](const Line &top, const Line &bottom) {
    Recipe *gap = build_.sub(startOf(bottom), startOf(top));
    return onlyIf(build_.compare(CmpInst::ICMP_SGE, gap, build_.index(0)),
                  valuesIn(gap, std::max<std::int64_t>(top.step, 0) -
                                    std::min<std::int64_t>(bottom.step, 0)));
  };
  Recipe *below = whileBelow(first->high, second->low);
  return build_.binary(Op::Or, below, whileBelow(second->high, first->low));
}

} // namespace lanewise::vectorize
