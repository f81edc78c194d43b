// What follows the main stage is chosen by its cost over a spread of lengths.
#include "vectorize/loop/first_look.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/reshape/reshape.hpp"
#include "vectorize/loop/stage_search.hpp"
#include "vectorize/loop/transform/cycles.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether a partial step costs what a whole one does, so that no other tail need be priced.
bool masksForFree(const LoopPlan &plan) {
  const auto isPlain = [&](const Recipe *recipe) {
    if (recipe->is(Op::Scan))
      return recipe->combiner() != Combiner::Affine && (isReduction(recipe) || countOf(recipe));
    if (recipe->kind() != OpKind::Memory)
      return !recipe->is(Op::Compose);
    const Access &access = plan.accessOf(recipe);
    return access.affine && std::cmp_less_equal(std::abs(strideOf(access)), access.bytes);
  };
  return plan.analyses.target.maskRegisters && plan.serialCycles.empty() &&
         all_of(recipesIn(plan.body), isPlain);
}

} // namespace

/// A step over several registers is too much for a short rest. This is the least width at which an
/// iteration costs hardly more.
unsigned StageSearch::narrowerThan(const Stage &main) {
  const Stage single = like(main, main.width);
  constexpr double lightStep = 6;
  unsigned width = main.width;
  const auto cyclesAt = [&](unsigned lanes) { return steadyCycles(like(main, lanes))[Odds::Even]; };
  while (!hints_.width && width >= 16 && 4 * width > main.width && !price(single).isPlain &&
         cyclesAt(width) * width > lightStep && cyclesAt(width / 2) < 1.4 * cyclesAt(main.width))
    width /= 2;
  return width;
}

SmallVector<Candidate, 4> StageSearch::maskedTailsAfter(const Stage &main) {
  const auto masked = [&](unsigned parts) { return like(main, main.width, parts, true); };
  const Stage single = like(main, main.width);
  SmallVector<Candidate, 4> candidates;
  // A masked stage that repeats spends a dozen scalar instructions on each step, and registers.
  constexpr double heavyStep = 24;
  // Rows of pixels and samples come in multiples of eight. A mask on the last of them may reach
  // into a page that is not mapped.
  constexpr unsigned row = 8;
  if (plan_.loop.isInnermost() && !plan_.loop.isOutermost() && !exactLength_ && !hints_.width &&
      plan_.breaks().empty() && main.width > row &&
      any_of(make_second_range(plan_.accesses),
             [](const Access &access) { return access.affine && access.bytes <= 2; })) {
    Candidate halving{{main}};
    for (unsigned width = main.parts > 1 ? main.width : main.width / 2; width >= row; width /= 2)
      halving.stages.push_back(like(main, width));
    halving.stages.push_back(like(main, row, 1, true));
    // Each stage folds its sums, so there the model decides.
    if (none_of(plan_.body->body(), std::mem_fn(&Recipe::isScan)))
      return {halving};
    candidates.push_back(halving);
  }
  if (const unsigned width = plan_.breaks().empty() ? narrowerThan(main) : main.width;
      width < main.width)
    candidates.push_back({{main, like(main, width), like(main, width, 1, true)}});
  else if (main.parts == 1 || !plan_.loop.isInnermost() ||
           steadyCycles(single)[Odds::Even] * main.width >= heavyStep)
    candidates.push_back({{main, masked(1)}});
  else
    candidates.push_back({{main, single, masked(1)}});
  if (main.parts > 1 && (!plan_.breaks().empty() || hints_.tail == TailPolicy::Masked))
    return candidates;
  if (main.parts == 2 || (main.parts > 2 && !plan_.loop.isInnermost()))
    candidates.push_back({{main, masked(std::min(main.parts, 4U))}});
  if (!plan_.loop.isInnermost() || (maxLength_ && maxLength_ <= main.lanes() / plan_.fields))
    candidates.push_back({{masked(main.parts)}});
  return candidates;
}

SmallVector<Candidate, 4> StageSearch::tailsAfter(const Stage &main) {
  if (exactLength_ && exactLength_ % main.lanes() == 0 && plan_.mayFinish && plan_.limits.empty() &&
      plan_.breaks().empty() && hints_.tail == TailPolicy::Auto)
    return {{{main}}};
  // Without an instruction for it, each lane of a masked access costs more than a scalar iteration.
  const bool masksMemory =
      target_.avx && (!plan_.loop.isInnermost() ||
                      all_of(make_second_range(plan_.accesses), [&](const Access &access) {
                        return !access.affine || target_.masksMemory(8 * access.bytes);
                      }));
  SmallVector<Candidate, 4> candidates;
  const TailPolicy policy = plan_.hasWideLanes ? TailPolicy::Scalar : hints_.tail;
  if (policy == TailPolicy::Masked || (policy == TailPolicy::Auto && masksMemory))
    candidates = maskedTailsAfter(main);
  if (policy == TailPolicy::Masked ||
      (!candidates.empty() && !exactLength_ && plan_.loop.isOutermost() && masksForFree(plan_) &&
       narrowerThan(main) == main.width))
    return candidates;
  Candidate whole{{main}};
  if (main.parts > 1)
    whole.stages.push_back(like(main, main.width));
  for (unsigned width = main.width / 2; width >= std::max(4U, main.width / 8); width /= 2)
    whole.stages.push_back(like(main, width));
  // A run that ends at a page boundary must be finished before the next can start.
  if (!plan_.exits().empty() && !whole.stages.back().isTotal())
    whole.stages.push_back({1});
  candidates.push_back(std::move(whole));
  return candidates;
}

SmallVector<unsigned, 8> StageSearch::lengths() const {
  if (exactLength_)
    return {exactLength_};
  SmallVector<unsigned, 8> plausible{3, 8, 14, 16, 27, 59, 107, 427, 3411};
  // Rows of pixels, taps and small matrices are often this short.
  if (!plan_.loop.isOutermost())
    plausible.insert(plausible.begin() + 1, {4, 6});
  if (maxLength_ && maxLength_ < plausible.back()) {
    erase_if(plausible, [&](unsigned length) { return length >= maxLength_; });
    plausible.push_back(maxLength_);
  }
  return plausible;
}

double StageSearch::gainOf(const Trial &trial) const {
  double product = 1;
  for (const unsigned length : lengths())
    product *= meanOf([&](Odds odds) {
      return scalar_.cyclesFor(length, odds, innerLength_) /
             cyclesFor(trial, scalar_, length, odds, innerLength_);
    });
  return std::pow(product, 1.0 / lengths().size());
}

/// The scalar loop takes the lengths at which it is faster. A search may end at any length.
unsigned StageSearch::minimumFor(const Trial &trial) const {
  if (hints_.width || (plan_.limits.empty() && (exactLength_ || !plan_.iterations)))
    return 1;
  const auto loses = [&](unsigned length) {
    return meanOf([&](Odds odds) {
             // The scalar loop takes a cycle to enter.
             return cyclesFor(trial, scalar_, length, odds, innerLength_) /
                    (remainderCycles(scalar_, length, odds, innerLength_) + 1);
           }) > 1;
  };
  // Even the narrowest steps take a while to repay their start.
  const unsigned most =
      std::max(32U, 2 * trial.lowered->candidate.stages.front().lanes() / plan_.fields);
  unsigned minimum = firstLookOf(plan_) + 1;
  while (minimum < most && loses(minimum))
    minimum += std::max(1U, bit_floor(minimum) / 4);
  return minimum;
}

/// Alignment matters where a loop does little but move data.
const Access *StageSearch::headFor(const Candidate &candidate) {
  const Stage &main = candidate.stages.front();
  const Access *access = accessToAlign(plan_, main.width);
  // A known length may have needed no tail so far.
  if (!access || plan_.hasWideLanes || hints_.tail == TailPolicy::Scalar ||
      (exactLength_ && !candidate.stages.back().masked))
    return nullptr;
  constexpr double lightLine = 8;
  return steadyCycles(main)[Odds::Even] * TargetDescription::lineBytes <= lightLine * access->bytes
             ? access
             : nullptr;
}

double StageSearch::scoreOf(const Trial &trial) const {
  Lowered &lowered = *trial.lowered;
  lowered.candidate.minimumIterations = 1;
  lowered.candidate.minimumIterations = minimumFor(trial);
  // Code is not free: it takes time to compile, and room in the caches.
  constexpr double perInstruction = 4e-4;
  double score = std::log(gainOf(trial));
  for (const Recipe *loop : lowered.stageLoops)
    score -= loop && loop->parent() ? perInstruction * trial.cost().instructionsIn(loop) : 0;
  return score;
}

/// The price without a stage is that of the rest, so this needs no further lowering.
double StageSearch::dropIdleStages(const Trial &trial) const {
  Lowered &lowered = *trial.lowered;
  auto &stages = lowered.candidate.stages;
  double score = scoreOf(trial);
  for (size_t index = stages.size(); index-- > 1;) {
    const Stage stage = stages[index];
    Recipe *loop = lowered.stageLoops[index];
    if (stage.isTotal() || !loop || !loop->parent() ||
        (lowered.stageLoops.front() && lowered.stageLoops.front()->isInside(loop->parent())))
      continue;
    loop->frequency = loop->parent()->frequency = 0;
    stages.erase(&stages[index]);
    lowered.stageLoops.erase(&lowered.stageLoops[index]);
    if (const double without = scoreOf(trial); without >= score) {
      score = without;
      continue;
    }
    stages.insert(stages.begin() + index, stage);
    lowered.stageLoops.insert(lowered.stageLoops.begin() + index, loop);
  }
  return scoreOf(trial);
}

Trial StageSearch::complete(const Stage &main) {
  Trial best;
  size_t lowered = 0;
  double greatest = -HUGE_VAL;
  for (const Candidate &candidate : tailsAfter(main)) {
    Trial trial = lower(candidate);
    if (!trial.lowered->canRun)
      return trial;
    const double score = candidate.stages.back().masked ? scoreOf(trial) : dropIdleStages(trial);
    if (score > greatest || !best.lowered) {
      greatest = score;
      lowered = candidate.stages.size();
      best = std::move(trial);
    }
  }
  Candidate candidate = best.lowered->candidate;
  candidate.alignedAccess = headFor(candidate);
  const bool isAsLowered = candidate.minimumIterations == 1 && !candidate.alignedAccess &&
                           candidate.stages.size() == lowered;
  return isAsLowered ? std::move(best) : lower(candidate);
}

} // namespace lanewise::vectorize
