// A few iterations ahead of a long loop, after which its vectors do not cross cache lines.
//
// A 512-bit access that is not aligned always touches two lines, and takes twice as long. Arrays
// from one allocator are often off by the same amount, so the other accesses tend to gain too.
//
// Where one partial step can do it, that is cheap enough to have in any loop. Otherwise it takes a
// scalar loop, which is only for code that starts in the middle of an array, as a scan or a search
// for the least element does once its first element is taken.
#include "vectorize/loop/lower/techniques.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned lineBytes = TargetDescription::lineBytes;
/// Shorter loops would not win back the two partial steps.
constexpr unsigned leastVectors = 32;

std::optional<std::int64_t> strideOf(const Access &access) {
  return access.affine ? constantOf(access.affine->stride) : std::nullopt;
}

unsigned boundaryOf(const Access &access, unsigned width) {
  return std::min<unsigned>(access.bytes * width, lineBytes);
}

bool takesPartialStep(const LoopPlan &source, const Access &access, unsigned width) {
  const auto isStore = [&](const auto &entry) {
    return &entry.second == &access && entry.first->is(Op::Store);
  };
  return source.analyses.target.maskRegisters && boundaryOf(access, width) == lineBytes &&
         any_of(source.accesses, isStore) && all_of(source.carried, [](const Carried &value) {
           return value.recipe->is(Op::Induction);
         });
}

/// Then a result would depend on where a step ends, and so on an address.
bool regroupsFloats(const LoopPlan &source) {
  return any_of(source.loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &each) {
      return isa<FPMathOperator>(each) && each.hasAllowReassoc();
    });
  });
}

} // namespace

const Access *accessToAlign(const LoopPlan &source, unsigned width) {
  // Rows tend to be short, and each would pay for the test of its length.
  if (!source.iterations || !source.loop.isInnermost() || !source.loop.isOutermost() ||
      !source.breaks().empty() || !source.serialCycles.empty() ||
      source.analyses.evolution.getUnsignedRangeMax(source.iterations).ult(leastVectors * width))
    return nullptr;
  // The widest store, or else a lone load.
  const Access *widest = nullptr;
  SmallVector<const Access *> loads;
  for (const auto &[recipe, access] : source.accesses) {
    const auto stride = strideOf(access);
    if (stride == 0 && recipe->is(Op::Load))
      continue;
    if (!stride || std::abs(*stride) != access.bytes || !isPowerOf2_32(access.bytes))
      return nullptr;
    if (!recipe->is(Op::Store))
      loads.push_back(&access);
    else if (!widest || access.bytes > widest->bytes)
      widest = &access;
  }
  widest = !widest && loads.size() == 1 ? loads.front() : widest;
  if (!widest || takesPartialStep(source, *widest, width))
    return widest;
  const unsigned boundary = boundaryOf(*widest, width);
  const bool startsWithin =
      strideOf(*widest) > 0 &&
      splitConstant(source.analyses.evolution, widest->affine->start).first % boundary != 0;
  return startsWithin && boundary >= lineBytes / 2 && source.fields == 1 && !regroupsFloats(source)
             ? widest
             : nullptr;
}

Progress lowerHead(Lowered &lowered, const Progress &start, Recipe *end) {
  Builder &build = lowered.build;
  const Access &access = *lowered.candidate.alignedAccess;
  const unsigned width = lowered.candidate.stages.front().width;
  const bool isPartial = takesPartialStep(lowered.source, access, width);
  // A partial step changes no carried value but the counters, which follow from the first.
  Recipes before{start.done};
  if (!isPartial)
    append_range(before, start.state);
  const auto stepToBoundary = [&] {
    Recipe *address =
        build.cast(Op::PtrToInt, lowered.plan.liveIn(access.affine->start), build.intType(64));
    Recipe *distance = strideOf(access) > 0 ? build.sub(build.index(0), address)
                                            : build.add(address, access.bytes);
    Recipe *count = build.binary(
        Op::UDiv, build.binary(Op::And, distance, boundaryOf(access, width) - 1), access.bytes);
    return build.when(build.isNonZero(count), before, [&] {
      Step step(lowered,
                isPartial ? Stage{.width = width, .masked = true, .isHead = true} : Stage{1},
                start);
      const Progress after = step.lowerStage(count, /*runsOnce=*/isPartial);
      step.loop()->frequency = 0;
      step.note(isPartial ? "aligned stores" : "aligned start", step.loop());
      Recipes values{count};
      if (!isPartial)
        append_range(values, after.state);
      return values;
    });
  };
  // The cost model takes every array as aligned.
  Recipe *isLong = build.compare(CmpInst::ICMP_UGE, end, std::int64_t{leastVectors} * width);
  const Recipes after = build.when(isLong, before, stepToBoundary, /*frequency=*/0);
  Progress progress{after.front(), start.state};
  std::copy(after.begin() + 1, after.end(), progress.state.begin());
  return progress;
}

} // namespace lanewise::vectorize
