// A partial step ahead of a long loop, after which its stores fill whole cache lines.
//
// A 512-bit access that is not aligned always touches two lines, and takes twice as long. Arrays
// from one allocator are often off by the same amount, so the loads tend to gain too.
#include "vectorize/loop/lower/techniques.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned lineBytes = TargetDescription::lineBytes;
/// Shorter loops would not win back the two partial steps.
constexpr unsigned leastVectors = 32;

std::optional<std::int64_t> strideOf(const Access &access) {
  return access.affine ? constantOf(access.affine->stride) : std::nullopt;
}

/// Whether the loop carries nothing but counters, so that no result can depend on where a step
/// ends.
bool isElementwise(const LoopPlan &source) {
  return source.loop.isInnermost() && source.breaks().empty() && source.serialCycles.empty() &&
         all_of(source.carried,
                [](const Carried &value) { return value.recipe->is(Op::Induction); });
}

} // namespace

const Access *storeToAlign(const LoopPlan &source, unsigned width) {
  // Rows tend to be short, and each would pay for the test of its length.
  if (!source.analyses.target.maskRegisters || !source.iterations || !isElementwise(source) ||
      !source.loop.isOutermost() ||
      source.analyses.evolution.getUnsignedRangeMax(source.iterations).ult(leastVectors * width))
    return nullptr;
  const Access *widest = nullptr;
  for (const auto &[recipe, access] : source.accesses) {
    const auto stride = strideOf(access);
    if (stride == 0 && recipe->is(Op::Load))
      continue;
    if (!stride || std::abs(*stride) != access.bytes || !isPowerOf2_32(access.bytes))
      return nullptr;
    if (recipe->is(Op::Store) && (!widest || access.bytes > widest->bytes))
      widest = &access;
  }
  return widest && widest->bytes * width >= lineBytes ? widest : nullptr;
}

Progress lowerHead(Lowered &lowered, const Progress &start, Recipe *end) {
  Builder &build = lowered.build;
  const Access &store = *lowered.candidate.alignedStore;
  const unsigned width = lowered.candidate.stages.front().width;
  const auto stepToLine = [&] {
    Recipe *address =
        build.cast(Op::PtrToInt, lowered.plan.liveIn(store.affine->start), build.intType(64));
    Recipe *distance =
        strideOf(store) > 0 ? build.sub(build.index(0), address) : build.add(address, store.bytes);
    Recipe *count =
        build.binary(Op::UDiv, build.binary(Op::And, distance, lineBytes - 1), store.bytes);
    return build.when(build.isNonZero(count), {start.done}, [&] {
      Step step(lowered, {.width = width, .masked = true, .isHead = true}, start);
      step.lowerStage(count, /*runsOnce=*/true);
      step.loop()->frequency = 0;
      step.note("aligned stores", step.loop());
      return Recipes{count};
    });
  };
  // The cost model takes every array as aligned.
  Recipe *isLong = build.compare(CmpInst::ICMP_UGE, end, std::int64_t{leastVectors} * width);
  return {build.when(isLong, {start.done}, stepToLine, /*frequency=*/0).front(), start.state};
}

} // namespace lanewise::vectorize
