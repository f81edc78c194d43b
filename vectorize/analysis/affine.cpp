#include "vectorize/analysis/affine.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {

std::optional<std::int64_t> constantOf(const SCEV *expression) {
  constexpr unsigned maxBits = 48;
  const auto *constant = dyn_cast<SCEVConstant>(expression);
  if (constant && constant->getAPInt().getSignificantBits() <= maxBits)
    return constant->getAPInt().getSExtValue();
  return std::nullopt;
}

std::pair<std::int64_t, const SCEV *> splitConstant(ScalarEvolution &evolution,
                                                    const SCEV *expression) {
  const SCEV *leading = expression;
  while (isa<SCEVAddExpr, SCEVAddRecExpr>(leading))
    leading = leading->operands().front();
  if (const auto constant = constantOf(leading))
    return {*constant, evolution.getMinusSCEV(expression, leading)};
  return {0, expression};
}

bool AffineAnalysis::isAvailable(const SCEV *expression) const {
  if (isa<SCEVCouldNotCompute>(expression) || !evolution_.isLoopInvariant(expression, &loop_))
    return false;
  const auto countsFinishedLoop = [&](const SCEV *part) {
    const auto *recurrence = dyn_cast<SCEVAddRecExpr>(part);
    return recurrence && !recurrence->getLoop()->contains(&loop_);
  };
  return !SCEVExprContains(expression, countsFinishedLoop) &&
         SCEVExpander(evolution_, "")
             .isSafeToExpandAt(expression, loop_.getLoopPreheader()->getTerminator());
}

const SCEV *AffineAnalysis::asInteger(const SCEV *expression) const {
  return expression->getType()->isPointerTy()
             ? evolution_.getPtrToIntExpr(expression, Type::getInt64Ty(evolution_.getContext()))
             : expression;
}

SmallVector<Affine::Term> AffineAnalysis::termsOf(const Affine &value) const {
  SmallVector<Affine::Term> terms{{&loop_, value.stride}};
  append_range(terms, value.inner);
  erase_if(terms, [](const Affine::Term &term) { return term.step->isZero(); });
  return terms;
}

const SCEV *AffineAnalysis::stepOf(const Affine &value, const Loop *loop) const {
  for (const Affine::Term &term : value.inner)
    if (term.loop == loop)
      return term.step;
  return loop == &loop_ ? value.stride : evolution_.getZero(value.stride->getType());
}

void AffineAnalysis::addStep(Affine &value, const Loop *loop, const SCEV *step) const {
  auto *same = find_if(value.inner, [&](const auto &known) { return known.loop == loop; });
  if (loop == &loop_)
    value.stride = evolution_.getAddExpr(value.stride, step);
  else if (same == value.inner.end())
    value.inner.push_back({loop, step});
  else
    same->step = evolution_.getAddExpr(same->step, step);
  erase_if(value.inner, [](const Affine::Term &term) { return term.step->isZero(); });
}

Affine AffineAnalysis::sum(Affine first, const Affine &second) const {
  first.start = evolution_.getAddExpr(first.start, second.start);
  for (const auto &[loop, step] : termsOf(second))
    addStep(first, loop, step);
  return first;
}

std::optional<Affine> AffineAnalysis::extended(const SCEV *extension,
                                               std::vector<Assumption> &assumptions) const {
  // Narrower integers mostly wrap on purpose, as the indices of ring buffers. Those of 32 bits lose
  // a few when a factor is taken out of them.
  constexpr unsigned fewestBits = 27;
  const SCEV *narrow = extension->operands().front();
  const unsigned bits = narrow->getType()->getIntegerBitWidth();
  const auto value = affineOf(narrow, &assumptions);
  if (!value || bits < fewestBits || bits > 32 || !extension->getType()->isIntegerTy(64))
    return std::nullopt;
  const bool isSigned = isa<SCEVSignExtendExpr>(extension);
  Affine wide = value->mapped(
      [&](const SCEV *part) { return evolution_.getSignExtendExpr(part, extension->getType()); });
  // The constant is extended apart from the rest, so that a[i] and a[i + 1] stay a known distance
  // apart. Any start that is right in its low bits will do, since the guard checks the range.
  const auto [constant, rest] = splitConstant(evolution_, value->start);
  wide.start = evolution_.getAddExpr(
      evolution_.getConstant(extension->getType(), constant, /*isSigned=*/true),
      isSigned ? evolution_.getSignExtendExpr(rest, extension->getType())
               : evolution_.getZeroExtendExpr(rest, extension->getType()));
  const auto footprint = footprintOf(wide, 1);
  if (!footprint)
    return std::nullopt;
  const std::int64_t low = isSigned ? minIntN(bits) : 0;
  assumptions.emplace_back(assume::Fits{*footprint, low, low + (std::int64_t{1} << bits)});
  return wide;
}

std::optional<Affine> AffineAnalysis::affineOf(const SCEV *expression,
                                               std::vector<Assumption> *assumptions) const {
  if (isa<SCEVCouldNotCompute>(expression))
    return std::nullopt;
  const SCEV *zero = evolution_.getZero(evolution_.getEffectiveSCEVType(expression->getType()));
  if (isAvailable(expression))
    return Affine{expression, zero, {}};

  if (const auto *recurrence = dyn_cast<SCEVAddRecExpr>(expression)) {
    const Loop *counted = recurrence->getLoop();
    if (!recurrence->isAffine() || !loop_.contains(counted) ||
        !isAvailable(recurrence->getOperand(1)))
      return std::nullopt;
    auto value = affineOf(recurrence->getStart(), assumptions);
    if (value)
      addStep(*value, counted, recurrence->getOperand(1));
    return value;
  }
  if (isa<SCEVAddExpr>(expression)) {
    Affine total{zero, zero, {}};
    for (const SCEV *operand : expression->operands()) {
      const auto term = affineOf(operand, assumptions);
      if (!term)
        return std::nullopt;
      total = sum(total, *term);
    }
    return total;
  }
  if (isa<SCEVMulExpr>(expression)) {
    const SCEV *factor = evolution_.getOne(expression->getType());
    std::optional<Affine> changing;
    for (const SCEV *operand : expression->operands()) {
      if (isAvailable(operand)) {
        factor = evolution_.getMulExpr(factor, operand);
        continue;
      }
      changing = changing ? std::nullopt : affineOf(operand, assumptions);
      if (!changing)
        return std::nullopt;
    }
    if (changing)
      return changing->mapped(
          [&](const SCEV *part) { return evolution_.getMulExpr(part, factor); });
  }
  if (assumptions && isa<SCEVSignExtendExpr, SCEVZeroExtendExpr>(expression))
    return extended(expression, *assumptions);
  return std::nullopt;
}

Footprint AffineAnalysis::sum(const Footprint &first, const Footprint &second) const {
  return {evolution_.getAddExpr(first.low, second.low),
          evolution_.getAddExpr(first.lowStride, second.lowStride),
          evolution_.getAddExpr(first.high, second.high),
          evolution_.getAddExpr(first.highStride, second.highStride)};
}

std::optional<Footprint> AffineAnalysis::boundsOf(const Affine &value) const {
  const SCEV *start = asInteger(value.start);
  if (isa<SCEVCouldNotCompute>(start))
    return std::nullopt;
  const SCEV *zero = evolution_.getZero(start->getType());
  const SCEV *stride = coversAllIterations() ? zero : value.stride;
  Footprint bounds{start, stride, start, stride};
  for (const auto &[inner, step] : termsOf(value)) {
    if (inner == &loop_ && !coversAllIterations())
      continue;
    const SCEV *last = limits_.contains(inner) ? limits_.at(inner)
                                               : evolution_.getSymbolicMaxBackedgeTakenCount(inner);
    if (isa<SCEVCouldNotCompute>(last) || last->getType()->getIntegerBitWidth() > 64)
      return std::nullopt;
    const auto count = boundsOf(evolution_.getNoopOrZeroExtend(last, start->getType()));
    if (!count)
      return std::nullopt;
    const SCEV *down = evolution_.getSMinExpr(step, zero);
    const SCEV *up = evolution_.getSMaxExpr(step, zero);
    bounds = sum(bounds, {evolution_.getMulExpr(down, count->high),
                          evolution_.getMulExpr(down, count->highStride),
                          evolution_.getMulExpr(up, count->high),
                          evolution_.getMulExpr(up, count->highStride)});
  }
  return bounds;
}

/// (start + i * stride) / d is at least start / d, and at most 1 + i * ceil(stride / d) more.
std::optional<Footprint> AffineAnalysis::boundsOfQuotient(const SCEV *expression) const {
  const auto *quotient = dyn_cast<SCEVUDivExpr>(expression);
  const auto *dividend = quotient ? dyn_cast<SCEVAddRecExpr>(quotient->getLHS()) : nullptr;
  if (!dividend || dividend->getLoop() != &loop_ || !dividend->hasNoUnsignedWrap() ||
      !dividend->isAffine() || !isAvailable(dividend->getStart()))
    return std::nullopt;
  const auto stride = constantOf(dividend->getOperand(1));
  const auto divisor = constantOf(quotient->getRHS());
  if (!stride || !divisor || *stride <= 0 || *divisor <= 0)
    return std::nullopt;
  Type *type = expression->getType();
  const SCEV *first = evolution_.getUDivExpr(dividend->getStart(), quotient->getRHS());
  return Footprint{first, evolution_.getZero(type),
                   evolution_.getAddExpr(first, evolution_.getOne(type)),
                   evolution_.getConstant(type, divideCeilSigned(*stride, *divisor))};
}

std::optional<Footprint> AffineAnalysis::boundsOf(const SCEV *expression) const {
  if (const auto value = affineOf(expression))
    return boundsOf(*value);
  const SCEV *zero = evolution_.getZero(evolution_.getEffectiveSCEVType(expression->getType()));
  if (isa<SCEVAddExpr>(expression)) {
    Footprint total{zero, zero, zero, zero};
    for (const SCEV *operand : expression->operands()) {
      const auto term = boundsOf(operand);
      if (!term)
        return std::nullopt;
      total = sum(total, *term);
    }
    return total;
  }
  const auto operands =
      isa<SCEVMulExpr>(expression) ? expression->operands() : ArrayRef<const SCEV *>();
  if (operands.size() == 2 && constantOf(operands[0])) {
    const auto bounds = boundsOf(operands[1]);
    if (!bounds)
      return std::nullopt;
    const auto scaled = [&](const SCEV *part) { return evolution_.getMulExpr(part, operands[0]); };
    const auto [low, lowStride, high, highStride] = *bounds;
    if (*constantOf(operands[0]) < 0)
      return Footprint{scaled(high), scaled(highStride), scaled(low), scaled(lowStride)};
    return Footprint{scaled(low), scaled(lowStride), scaled(high), scaled(highStride)};
  }
  if (const auto bounds = boundsOfQuotient(expression))
    return bounds;
  if (expression->getType()->isPointerTy())
    return std::nullopt;
  // A wider range would take in unrelated objects, and its guard would always fail.
  constexpr unsigned maxRangeBits = 18;
  const ConstantRange range = evolution_.getSignedRange(expression);
  if (range.isEmptySet() || range.getMinSignedBits() > maxRangeBits)
    return std::nullopt;
  return Footprint{evolution_.getConstant(range.getSignedMin()), zero,
                   evolution_.getConstant(range.getSignedMax()), zero};
}

std::optional<Footprint> AffineAnalysis::footprintOf(const Affine &value, const SCEV *bytes) const {
  std::optional<Footprint> bounds = boundsOf(value);
  if (bounds)
    bounds->high = evolution_.getAddExpr(bounds->high, bytes);
  return bounds;
}

std::optional<Footprint> AffineAnalysis::footprintOf(const Affine &value, unsigned bytes) const {
  return footprintOf(value, evolution_.getConstant(value.stride->getType(), bytes));
}

std::optional<Footprint> AffineAnalysis::footprintOf(const SCEV *expression, unsigned bytes) const {
  std::optional<Footprint> bounds = boundsOf(expression);
  if (bounds)
    bounds->high =
        evolution_.getAddExpr(bounds->high, evolution_.getConstant(bounds->high->getType(), bytes));
  return bounds;
}

} // namespace lanewise::vectorize
