#include "vectorize/analysis/guard.hpp"

#include "vectorize/analysis/affine.hpp"
#include "vectorize/plan/emitter.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr std::string_view aliasGuard = "alias guard";

/// The distances from the first of these up to the second.
std::pair<std::int64_t, std::int64_t> forbiddenBy(const assume::Distant &fact, unsigned lanes) {
  const std::int64_t reach = fact.stride * (lanes - 1);
  return {fact.low + std::min<std::int64_t>(reach, 0) + 1,
          fact.high + std::max<std::int64_t>(reach, 0)};
}

/// The tests on what footprints cover in a range of iterations.
class RangeTests {
public:
  RangeTests(Builder &build, unsigned lanes, Recipe *first, Recipe *end)
      : build_(build), lanes_(lanes), first_(first), end_(end) {}

  Recipe *test(const assume::Fits &fact) {
    const auto [low, high] = extentOf(fact.value);
    // This many steps of half the bits cannot overflow.
    Recipe *fits = build_.compare(CmpInst::ICMP_ULE, last(), maxIntN(low->bits() / 2));
    fits = build_.binary(Op::And, fits, build_.compare(CmpInst::ICMP_SGE, low, fact.low));
    return build_.binary(Op::And, fits, build_.compare(CmpInst::ICMP_SLE, high, fact.high));
  }

  Recipe *test(const assume::Apart &fact) {
    const auto [firstLow, firstHigh] = extentOf(fact.first);
    const auto [secondLow, secondHigh] = extentOf(fact.second);
    Recipe *apart =
        build_.binary(Op::Or, atMost(firstHigh, secondLow), atMost(secondHigh, firstLow));
    if (!fact.mayTrail)
      return apart;
    const auto trailsAt = [&](Recipe *iteration) {
      return atMost(at(fact.second.high, fact.second.highStride, iteration),
                    at(fact.first.low, fact.first.lowStride, build_.add(iteration, 1)));
    };
    return build_.binary(Op::Or, apart, build_.binary(Op::And, trailsAt(first_), trailsAt(last())));
  }

  Recipe *test(const assume::Within &fact) {
    const auto [firstLow, firstHigh] = extentOf(fact.first);
    const auto [secondLow, secondHigh] = extentOf(fact.second);
    Recipe *span = build_.sub(extreme(Intrinsic::smax, firstHigh, secondHigh),
                              extreme(Intrinsic::smin, firstLow, secondLow));
    Recipe *further = build_.sub(last(), first_);
    if (lanes_ != UINT_MAX)
      further = extreme(Intrinsic::umin, further, build_.index(lanes_ - 1));
    return atMost(build_.add(build_.mul(further, magnitude(fact.stride)), span),
                  magnitude(fact.pitch));
  }

private:
  Recipe *last() { return build_.add(end_, -1); }
  Recipe *valueOf(const SCEV *expression) { return build_.plan().liveIn(expression); }

  Recipe *magnitude(const SCEV *expression) {
    if (const auto known = constantOf(expression))
      return build_.index(std::abs(*known));
    return build_.intrinsic(Intrinsic::abs, {valueOf(expression), build_.boolean(false)});
  }

  Recipe *extreme(Intrinsic::ID id, Recipe *left, Recipe *right) {
    return left == right ? left : build_.intrinsic(id, {left, right});
  }

  /// Addresses are compared as signed numbers, so that a bound below zero stays low.
  Recipe *atMost(Recipe *left, Recipe *right) {
    return build_.compare(CmpInst::ICMP_SLE, left, right);
  }

  Recipe *at(const SCEV *start, const SCEV *stride, Recipe *iteration) {
    Recipe *step = valueOf(stride);
    return build_.add(valueOf(start), build_.mul(build_.resize(iteration, step->bits()), step));
  }

  std::pair<Recipe *, Recipe *> extentOf(const Footprint &bytes) {
    const auto bound = [&](const SCEV *start, const SCEV *stride, bool isHighest) {
      if (const auto known = constantOf(stride))
        return at(start, stride, (*known > 0) == isHighest ? last() : first_);
      return extreme(isHighest ? Intrinsic::smax : Intrinsic::smin, at(start, stride, first_),
                     at(start, stride, last()));
    };
    return {bound(bytes.low, bytes.lowStride, false), bound(bytes.high, bytes.highStride, true)};
  }

  Builder &build_;
  unsigned lanes_;
  Recipe *first_;
  Recipe *end_;
};

} // namespace

void Guard::require(Recipe *condition, std::string_view technique) {
  if (!tests_.insert(condition).second)
    return;
  // A value that no iteration uses may be poison, and must not hide that another test fails.
  if (!condition->integer()) {
    condition = build_.freeze(condition);
    techniques_.push_back(technique);
  }
  holds_ = holds_ ? build_.binary(Op::And, holds_, condition) : condition;
}

void Guard::addFixed(ArrayRef<Assumption> assumptions, function_ref<Recipe *(Recipe *)> translate,
                     Recipe *iterations) {
  Plan &plan = build_.plan();
  for (const Assumption &assumption : assumptions) {
    if (const auto *holds = std::get_if<assume::Holds>(&assumption)) {
      require(plan.liveIn(holds->predicate), holds->technique);
    } else if (const auto *truth = std::get_if<assume::IsTrue>(&assumption)) {
      require(translate ? translate(truth->condition) : truth->condition, truth->technique);
    } else if (const auto *fact = std::get_if<assume::Distant>(&assumption)) {
      const auto [low, high] = forbiddenBy(*fact, lanes_);
      if (low >= high)
        continue;
      // Short arrays often lie closer together than a wide step is long.
      constexpr std::int64_t closeBytes = 32;
      Recipe *spare = build_.index(0);
      if (iterations && high - low > closeBytes && fact->high > fact->low)
        spare =
            build_.mul(build_.intrinsic(Intrinsic::usub_sat, {build_.index(lanes_), iterations}),
                       std::abs(fact->stride));
      Recipe *distance = build_.add(plan.liveIn(fact->distance), -low);
      require(build_.compare(CmpInst::ICMP_UGE,
                             fact->stride < 0 ? build_.sub(distance, spare) : distance,
                             build_.sub(build_.index(high - low), spare)),
              aliasGuard);
    }
  }
}

void Guard::addRanged(ArrayRef<Assumption> assumptions, Recipe *first, Recipe *end) {
  RangeTests tests(build_, lanes_, first, end);
  for (const Assumption &assumption : assumptions) {
    if (const auto *fits = std::get_if<assume::Fits>(&assumption))
      require(tests.test(*fits), "wrap guard");
    else if (const auto *apart = std::get_if<assume::Apart>(&assumption))
      require(tests.test(*apart), aliasGuard);
    else if (const auto *within = std::get_if<assume::Within>(&assumption))
      require(tests.test(*within), "row guard");
  }
}

const SCEV *overlapOfAllRows(ArrayRef<Assumption> assumptions, const Loop &loop,
                             const SCEV *iterations, unsigned lanes, ScalarEvolution &evolution) {
  const Loop *rows = loop.getParentLoop();
  if (!rows || !iterations)
    return nullptr;
  AffineAnalysis affine(evolution, *rows);
  const SCEV *repeats = evolution.getBackedgeTakenCount(rows);
  if (!affine.isAvailable(repeats) || !affine.isAvailable(iterations))
    return nullptr;
  affine.limit(*rows, repeats);
  const SCEV *last = evolution.getMinusSCEV(iterations, evolution.getOne(iterations->getType()));
  const auto boundOf = [&](const SCEV *start, const SCEV *stride, bool isHighest) -> const SCEV * {
    const auto step = constantOf(stride);
    if (!step || start->getType() != last->getType())
      return nullptr;
    const auto all = affine.footprintOf(
        (*step > 0) == isHighest ? evolution.getAddExpr(start, evolution.getMulExpr(stride, last))
                                 : start,
        0);
    if (!all)
      return nullptr;
    return isHighest ? all->high : all->low;
  };
  SmallVector<const SCEV *, 8> overlaps;
  bool differsByRow = false;
  for (const Assumption &assumption : assumptions) {
    if (const auto *fact = std::get_if<assume::Distant>(&assumption)) {
      const auto all = affine.footprintOf(fact->distance, 1);
      if (!all)
        return nullptr;
      const auto [low, high] = forbiddenBy(*fact, lanes);
      const auto number = [&](std::int64_t value) {
        return evolution.getConstant(all->low->getType(), value, /*isSigned=*/true);
      };
      overlaps.push_back(evolution.getSMinExpr(evolution.getMinusSCEV(all->high, number(low)),
                                               evolution.getMinusSCEV(number(high), all->low)));
      differsByRow |= !affine.isAvailable(fact->distance);
    }
    const auto *apart = std::get_if<assume::Apart>(&assumption);
    if (!apart)
      continue;
    differsByRow = true;
    SmallVector<const SCEV *, 2> ways;
    for (const auto &[below, above] :
         {std::pair(apart->first, apart->second), std::pair(apart->second, apart->first)}) {
      const SCEV *end = boundOf(below.high, below.highStride, true);
      const SCEV *begin = boundOf(above.low, above.lowStride, false);
      if (!end || !begin)
        return nullptr;
      ways.push_back(evolution.getMinusSCEV(end, begin));
    }
    overlaps.push_back(evolution.getSMinExpr(ways));
  }
  return differsByRow ? evolution.getSMaxExpr(overlaps) : nullptr;
}

Value *emitGuard(ArrayRef<Assumption> assumptions, const Loop &loop, const SCEV *iterations,
                 ScalarEvolution &evolution) {
  return emitGuard(assumptions, *loop.getLoopPreheader(), loop.getStartLoc(), iterations,
                   evolution);
}

Value *emitGuard(ArrayRef<Assumption> assumptions, BasicBlock &block, const DebugLoc &location,
                 const SCEV *iterations, ScalarEvolution &evolution) {
  Plan plan(evolution.getContext());
  Builder build(plan, evolution.getDataLayout());
  Guard guard(build);
  guard.addFixed(assumptions);
  guard.addRanged(assumptions, build.index(0),
                  iterations ? plan.liveIn(iterations) : build.index(1));
  build.yield(guard.holds() ? guard.holds() : build.boolean(true));
  plan.prune();

  Instruction *entry = block.getTerminator();
  SCEVExpander expander(evolution, "guard");
  expandLiveIns(plan, expander, entry);
  entry->removeFromParent();
  Value *holds = emitPlan(plan, &block, location, nullptr).values.front();
  entry->insertInto(&block, block.end());
  return holds;
}

} // namespace lanewise::vectorize
