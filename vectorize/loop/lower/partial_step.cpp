// Which lanes a partial step covers.
//
// A masked access is slow by a factor of hundreds if its inactive lanes reach into a page that is
// not mapped. So a partial step may move back, and have its inactive lanes ahead of the active
// ones. That has a price too: a load then waits for the stores of the step before, which it
// overlaps.
#include "vectorize/loop/lower/step.hpp"
#include "vectorize/loop/lower/techniques.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether a step from iteration `first` on would take an array into another page. Null for never.
Recipe *crossesPage(Step &step, Recipe *first) {
  Builder &build = step.build;
  ScalarEvolution &evolution = step.source.analyses.evolution;
  const Loop *outer = step.source.loop.getParentLoop();
  const bool passesRowsOnce = outer && outer->isOutermost() && step.source.streams.empty();
  SmallVector<const SCEV *, 4> tested;
  Recipe *changes = nullptr;
  for (const Access &access : make_second_range(step.source.accesses)) {
    const std::int64_t stride = access.affine ? constantOf(access.affine->stride).value_or(0) : 0;
    if (stride == 0 || std::abs(stride) * step.lanes() > TargetDescription::pageBytes)
      continue;
    const SCEV *start = access.affine->start;
    // Of the rows that an outer loop goes through, only the last can be at the end of the array.
    const bool isRow = passesRowsOnce && !evolution.isLoopInvariant(start, outer);
    if (isRow || is_contained(tested, start))
      continue;
    tested.push_back(start);
    Recipe *from =
        build.add(build.cast(Op::PtrToInt, step.lowered.plan.liveIn(start), build.intType(64)),
                  build.mul(first, stride));
    Recipe *bits = build.binary(
        Op::Xor, from,
        build.add(from, stride > 0 ? stride * step.lanes() - 1 : stride * (step.lanes() - 1)));
    changes = changes ? build.binary(Op::Or, changes, bits) : bits;
  }
  return changes ? build.compare(CmpInst::ICMP_UGE, changes, TargetDescription::pageBytes)
                 : nullptr;
}

/// Lanes ahead of iteration zero have counters below their start, whose remainders are out of turn.
bool mayStartEarly(const LoopPlan &source) {
  return none_of(recipesIn(source.body),
                 [&](Recipe *recipe) { return recipe->is(Op::URem) && periodOf(source, recipe); });
}

Recipes maskOfRange(Step &step, Recipe *begin, Recipe *count) {
  Builder &build = step.build;
  const unsigned width = step.width;
  if (step.target.maskRegisters && step.lanes() <= 64) {
    Recipe *bits = build.binary(Op::LShr, build.index(-1), build.sub(build.index(64), count));
    bits = build.binary(Op::Shl, bits, begin);
    return step.eachPart([&](unsigned part) {
      return build.bitCast(build.resize(build.binary(Op::LShr, bits, part * width), width),
                           build.vectorType(1, width));
    });
  }
  const unsigned bits =
      std::clamp(step.target.vectorBits / width, step.lanes() <= 64 ? 8U : 16U, 32U);
  const auto spread = [&](Recipe *scalar) {
    return build.splat(build.resize(scalar, bits), width);
  };
  return step.eachPart([&](unsigned part) {
    Recipe *numbers = build.integers(bits, width, [&](int lane) { return part * width + lane; });
    if (begin->isZero())
      return build.compare(CmpInst::ICMP_SGT, spread(count), numbers);
    return build.compare(CmpInst::ICMP_ULT, build.sub(numbers, spread(begin)), spread(count));
  });
}

} // namespace

void Step::startPartialStep(Recipe *end, bool reachesEnd) {
  Recipe *count = build.sub(end, done_);
  if (!reachesEnd)
    count = build.intrinsic(Intrinsic::umin, {count, build.index(lanes())});
  Recipe *spare = build.sub(build.index(lanes()), count);
  if (!source.loop.isInnermost() || !mayStartEarly(source))
    activeBegin_ = build.intrinsic(Intrinsic::umin, {done_, spare});
  else if (Recipe *crosses = isHead_ ? nullptr : crossesPage(*this, done_))
    activeBegin_ = build.select(crosses, spare, build.index(0));
  else
    activeBegin_ = build.index(0);
  activeEnd_ = build.add(activeBegin_, count);
  iteration_ = build.sub(done_, activeBegin_);
  active_ = maskOfRange(*this, activeBegin_, count);
  note("masked tail", loop_);
}

} // namespace lanewise::vectorize
