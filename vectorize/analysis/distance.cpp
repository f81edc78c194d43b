// Addresses are compared as numbers are, one digit at a time from the top. If some steps are
// multiples of a pitch, and all the rest of two addresses spans no more than that pitch, then the
// accesses meet only where those rests do.
//
//     columns   a[k * n + i], in i    k drops out if the range of i fits within n
//     rows      a[i * n + k], in i    i must be equal if the range of k fits within n
//
// Any guess at which step is the longer one is correct. The right one lets the guard pass.
#include "vectorize/analysis/distance.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionDivision.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>

#include <cmath>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr Distance unbounded{INT32_MIN, INT32_MAX};

class Digits {
public:
  Digits(const Loop *loop, Reach first, Reach second, const AffineAnalysis &nest)
      : loop_(loop), a_(std::move(first)), b_(std::move(second)), nest_(nest),
        evolution_(nest.evolution()), stride_(nest.stepOf(a_.address, loop)) {}

  std::optional<Distance> run() {
    if (stride_ != nest_.stepOf(b_.address, loop_) || any_of(others(), [&](const auto &term) {
          return lengthOf(term.step) == lengthOf(stride_) || isDiagonal(term.step);
        }))
      return std::nullopt;
    while (const SCEV *pitch = nextPitch()) {
      for (const Affine::Term &term : others())
        if (quotientOf(term.step, pitch))
          drop(term.loop, term.step);
      if (!fitWithin(pitch))
        return std::nullopt;
      if (areDisjoint_)
        return Distance::never();
    }
    if (others().empty() && constantOf(stride_) && constantOf(a_.bytes) && constantOf(b_.bytes))
      return alongLine();
    if (stride_->isZero())
      return std::nullopt;
    drop(loop_, stride_);
    const SCEV *rows = fitWithin(stride_);
    // Along one line, a distance that is not known may as well be many strides.
    if (!rows || !constantOf(rows) || (others().empty() && !constantOf(offset())))
      return std::nullopt;
    return areDisjoint_ ? Distance::never() : Distance{-*constantOf(rows), -*constantOf(rows)};
  }

  std::vector<Assumption> assumptions;

private:
  const SCEV *minus(const SCEV *a, const SCEV *b) const { return evolution_.getMinusSCEV(a, b); }
  const SCEV *number(std::int64_t value) const {
    return evolution_.getConstant(stride_->getType(), value, /*isSigned=*/true);
  }
  const SCEV *offset() const { return minus(b_.address.start, a_.address.start); }

  /// The terms of the other loops, in either address.
  SmallVector<Affine::Term> others() const {
    SmallVector<Affine::Term> terms = nest_.termsOf(a_.address);
    append_range(terms, nest_.termsOf(b_.address));
    erase_if(terms, [&](const Affine::Term &term) { return term.loop == loop_; });
    return terms;
  }

  void drop(const Loop *loop, const SCEV *step) {
    for (Reach *side : {&a_, &b_})
      if (nest_.stepOf(side->address, loop) == step)
        nest_.addStep(side->address, loop, evolution_.getNegativeSCEV(step));
  }

  const SCEV *lengthOf(const SCEV *step) const {
    const bool descends = constantOf(step).value_or(0) < 0 || step->isNonConstantNegative();
    return descends ? evolution_.getNegativeSCEV(step) : step;
  }

  /// Of n and n + 1, neither fits within the other.
  bool isDiagonal(const SCEV *step) const {
    return !constantOf(step) && constantOf(minus(lengthOf(step), lengthOf(stride_)));
  }

  const SCEV *quotientOf(const SCEV *value, const SCEV *unit) const {
    const SCEV *quotient = nullptr;
    const SCEV *remainder = nullptr;
    if (lengthOf(value) == lengthOf(unit))
      return number(value == unit ? 1 : -1);
    SCEVDivision::divide(evolution_, value, unit, &quotient, &remainder);
    return remainder->isZero() && evolution_.getMulExpr(quotient, unit) == value ? quotient
                                                                                 : nullptr;
  }

  /// Among the steps that look longer than the stride, the shortest that divides the longest. With
  /// no loop to get down to, it is the longest, since any digit may tell the accesses apart.
  const SCEV *nextPitch() const {
    const auto sizeOf = [&](const Affine::Term &term) {
      const SCEV *length = lengthOf(term.step);
      return std::tuple(length->getExpressionSize(), constantOf(length).value_or(INT64_MAX),
                        term.loop ? -static_cast<int>(term.loop->getLoopDepth()) : 0);
    };
    SmallVector<Affine::Term> longer = others();
    erase_if(longer, [&](const auto &term) { return sizeOf(term) < sizeOf({loop_, stride_}); });
    sort(longer, [&](const auto &x, const auto &y) { return sizeOf(x) < sizeOf(y); });
    for (const Affine::Term &term : ArrayRef(longer).take_back(loop_ ? longer.size() : 1))
      if (quotientOf(longer.back().step, lengthOf(term.step)))
        return lengthOf(term.step);
    return nullptr;
  }

  /// The multiple of the pitch that brings two footprints closest, given how far apart their ends
  /// are.
  const SCEV *rowsBetween(const SCEV *lows, const SCEV *highs, const SCEV *pitch) const {
    const auto [bytes, rest] = splitConstant(evolution_, lows);
    const SCEV *whole = quotientOf(rest, pitch);
    if (const auto size = constantOf(pitch)) {
      const auto excess = constantOf(minus(highs, lows));
      const std::int64_t rows =
          excess ? std::llround((static_cast<double>(2 * bytes + *excess)) / (2.0 * *size))
                 : bytes / *size;
      return evolution_.getAddExpr(number(rows), whole ? whole : number(0));
    }
    if (whole && !constantOf(whole))
      return whole;
    const auto leftOver = [&](const SCEV *rows) {
      const auto sizeOf = [&](const SCEV *gap) {
        gap = splitConstant(evolution_, minus(gap, evolution_.getMulExpr(rows, pitch))).second;
        return gap->isZero() ? 0 : gap->getExpressionSize();
      };
      return sizeOf(lows) + sizeOf(highs);
    };
    const std::array nearby{number(0), number(1),  number(-1),
                            number(2), number(-2), whole ? whole : number(0)};
    return std::ranges::min(nearby, {}, leftOver);
  }

  /// Moves the second address by whole pitches, which it returns, and assumes that both then fit
  /// within one. Null if that cannot hold: a guard that only fails would hide the dependence.
  const SCEV *fitWithin(const SCEV *pitch) {
    // What both move by in each iteration counts only over the iterations that change their order.
    const SCEV *shared = a_.address.stride == b_.address.stride && !nest_.coversAllIterations()
                             ? a_.address.stride
                             : number(0);
    const auto footprintOf = [&](const Reach &side) {
      return nest_.footprintOf({minus(side.address.start, a_.address.start),
                                minus(side.address.stride, shared), side.address.inner},
                               side.bytes);
    };
    const auto first = footprintOf(a_);
    auto second = footprintOf(b_);
    if (!first || !second)
      return nullptr;
    const SCEV *rows =
        rowsBetween(minus(second->low, first->low), minus(second->high, first->high), pitch);
    const SCEV *shift = evolution_.getMulExpr(rows, pitch);
    b_.address.start = minus(b_.address.start, shift);
    second->low = minus(second->low, shift);
    second->high = minus(second->high, shift);
    for (const SCEV *high : {first->high, second->high})
      for (const SCEV *low : {first->low, second->low})
        if (const auto room = constantOf(minus(lengthOf(pitch), minus(high, low)));
            room && *room < std::abs(constantOf(shared).value_or(0)))
          return nullptr;
    areDisjoint_ = shared->isZero() && areDisjoint(*first, *second, evolution_);
    assumptions.emplace_back(assume::Within{*first, *second, shared, pitch});
    return rows;
  }

  /// They meet d iterations apart if -b.bytes < offset + d * stride < a.bytes.
  std::optional<Distance> alongLine() const {
    const auto bytes = constantOf(offset());
    if (!bytes)
      return std::nullopt;
    const std::int64_t stride = *constantOf(stride_);
    const std::int64_t low = 1 - *constantOf(b_.bytes) - *bytes;
    const std::int64_t high = *constantOf(a_.bytes) - 1 - *bytes;
    if (stride > 0)
      return Distance{divideCeilSigned(low, stride), divideFloorSigned(high, stride)};
    if (stride < 0)
      return Distance{divideCeilSigned(high, stride), divideFloorSigned(low, stride)};
    if (low > 0 || high < 0)
      return Distance::never();
    // To learn nothing is worth no assumption.
    return assumptions.empty() ? std::optional(unbounded) : std::nullopt;
  }

  const Loop *loop_;
  Reach a_;
  Reach b_;
  const AffineAnalysis &nest_;
  ScalarEvolution &evolution_;
  const SCEV *stride_;
  /// Whether what the last pitch left of the two addresses can never meet.
  bool areDisjoint_ = false;
};

std::optional<Footprint> merged(const Footprint &first, const Footprint &second,
                                ScalarEvolution &evolution) {
  const auto low = constantOf(evolution.getMinusSCEV(second.low, first.low));
  const auto high = constantOf(evolution.getMinusSCEV(second.high, first.high));
  if (!low || !high || std::abs(*low) > maxMergedGap || first.lowStride != second.lowStride ||
      first.highStride != second.highStride)
    return std::nullopt;
  return Footprint{*low < 0 ? second.low : first.low, first.lowStride,
                   *high > 0 ? second.high : first.high, first.highStride};
}

} // namespace

std::optional<Distance> distanceIn(const Loop *loop, const Reach &first, const Reach &second,
                                   const AffineAnalysis &nest,
                                   std::vector<Assumption> &assumptions) {
  if (isa<SCEVCouldNotCompute>(
          nest.evolution().getMinusSCEV(second.address.start, first.address.start)))
    return std::nullopt;
  Digits digits(loop, first, second, nest);
  const std::optional<Distance> distance = digits.run();
  if (distance)
    append_range(assumptions, digits.assumptions);
  return distance;
}

bool areDisjoint(const Footprint &first, const Footprint &second, ScalarEvolution &evolution) {
  const auto isBelow = [&](const Footprint &lower, const Footprint &upper) {
    return lower.highStride->isZero() && upper.lowStride->isZero() &&
           constantOf(evolution.getMinusSCEV(upper.low, lower.high)).value_or(-1) >= 0;
  };
  return isBelow(first, second) || isBelow(second, first);
}

AliasTest::AliasTest(const Loop &loop, AAResults &aliases, ScalarEvolution &evolution)
    : evolution_(evolution), aliases_(aliases), tags_(loop.getBlocks()) {
  aliases_.enableCrossIterationMode();
}

bool AliasTest::areApart(const Instruction &first, const SCEV *firstPointer,
                         const Instruction &second, const SCEV *secondPointer) {
  const auto locationOf = [&](const Instruction &access, const SCEV *pointer) {
    const auto *base = dyn_cast<SCEVUnknown>(evolution_.getPointerBase(pointer));
    return MemoryLocation::getBeforeOrAfter(
        base ? base->getValue() : getLoadStorePointerOperand(&access), tags_.of(access));
  };
  const MemoryLocation here = locationOf(first, firstPointer);
  const MemoryLocation there = locationOf(second, secondPointer);
  const auto isConstant = [&](const MemoryLocation &location) {
    return !isModSet(aliases_.getModRefInfoMask(location));
  };
  // Asked about one object, alias analysis answers before it has looked at the scopes.
  return here.Ptr && there.Ptr &&
         (aliases_.isNoAlias(here, there) || isConstant(here) || isConstant(there) ||
          !ScopedNoAliasAAResult::mayAliasInScopes(here.AATags.Scope, there.AATags.NoAlias));
}

bool mergeInto(MutableArrayRef<assume::Apart> known, const assume::Apart &added,
               ScalarEvolution &evolution) {
  for (assume::Apart &other : known)
    for (const bool isMirrored : {false, true}) {
      if (other.mayTrail != added.mayTrail || (isMirrored && added.mayTrail))
        continue;
      const auto first = merged(other.first, isMirrored ? added.second : added.first, evolution);
      const auto second = merged(other.second, isMirrored ? added.first : added.second, evolution);
      if (first && second) {
        other = {*first, *second, added.mayTrail};
        return true;
      }
    }
  return false;
}

} // namespace lanewise::vectorize
