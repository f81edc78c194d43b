// The search for the main stage is greedy: the width and the layout by the cost of a long loop, and
// then the interleave likewise.
#include "vectorize/loop/stage_search.hpp"

#include "vectorize/loop/lower/techniques.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// A longer step must gain this much, since it costs code and leaves more to the tail.
constexpr double margin = 0.97;

/// The sizes of the narrowest and the widest data.
std::pair<unsigned, unsigned> laneBitsOf(const LoopPlan &plan) {
  unsigned narrowest = plan.hasWideLanes ? plan.analyses.target.vectorBits : 64;
  unsigned widest = 8;
  for (const Recipe *recipe : recipesIn(plan.body)) {
    const Recipe *data = recipe->data();
    if (!recipe->varying || data->bits() < 8 || data->type()->isPointerTy() ||
        recipe->is(Op::Induction))
      continue;
    const unsigned bits = std::min(bit_ceil(data->bits()), 64U) * data->width();
    narrowest = std::min(narrowest, bits);
    widest = std::max(widest, bits);
  }
  return {narrowest, std::max(narrowest, widest)};
}

/// Whether the vectors of one group, which are all live at once, leave no registers to work in.
bool groupsSpill(const LoopPlan &plan, unsigned width) {
  const TargetDescription &target = plan.analyses.target;
  return any_of(plan.groups, [&](const Group &group) {
    return group.members.size() * group.leader->data()->bits() * width >=
           size_t{target.vectorRegisters} * target.vectorBits;
  });
}

} // namespace

bool keepsInRegisters(const LoopPlan &plan) {
  return plan.obstacle &&
         (any_of(plan.carried, [](const Carried &value) { return !value.phi; }) ||
          any_of(plan.accesses, [](const auto &entry) { return entry.second.forwarding; }));
}

StageSearch::StageSearch(const LoopPlan &plan, const Hints &hints, const ScalarCost &scalar,
                         unsigned innerLength)
    : plan_(plan), target_(plan.analyses.target), hints_(hints), scalar_(scalar),
      innerLength_(innerLength),
      exactLength_(plan.analyses.evolution.getSmallConstantTripCount(&plan.loop)),
      maxLength_(plan.analyses.evolution.getSmallConstantMaxTripCount(&plan.loop)) {}

Trial StageSearch::lower(const Candidate &candidate) const {
  const Stage &main = candidate.stages.front();
  const bool mayCombine = none_of(priced_, [&](const Priced &known) {
    return !known.mayCombine && like(known.stage, main.width, main.parts, main.masked) == main;
  });
  return {lowerLoop(plan_, candidate), mayCombine};
}

const StageSearch::Priced &StageSearch::price(const Stage &stage) {
  if (const auto known = std::ranges::find(priced_, stage, &Priced::stage); known != priced_.end())
    return *known;
  Priced &priced = priced_.emplace_back(Priced{stage});
  const Trial trial = lower({{stage}});
  const Recipe *loop =
      trial.lowered->stageLoops.empty() ? nullptr : trial.lowered->stageLoops.front();
  if (!loop || !loop->parent() || !trial.lowered->canRun)
    return priced;
  // What a short loop does before and after its steps is part of its cost.
  constexpr unsigned longLength = 256;
  const unsigned length = maxLength_ <= longLength ? alignDown(maxLength_, stage.lanes()) : 0;
  // A cycle that goes through memory lane by lane waits as the scalar loop does.
  const bool waits = any_of(make_first_range(plan_.reloads),
                            [&](const Recipe *load) { return plan_.serialCycleOf.contains(load); });
  for (const Odds odds : allOdds) {
    const double cycles =
        length
            ? cyclesFor(trial, scalar_, length, odds, innerLength_) / length
            : (trial.cost().steadyCyclesOf(loop, odds, innerLength_) + reloadStall(plan_, stage)) *
                  plan_.fields / stage.lanes();
    priced.cycles[odds] = std::max(cycles, waits ? scalar_.pace[odds].cycles() : 0);
  }
  const std::vector<std::string> techniques = trial.lowered->techniques();
  priced.scatters = is_contained(techniques, "gather") || is_contained(techniques, "scatter");
  // Where updates do collide, some CPUs pass a scalar on at no cost, and an extracted one not.
  if (is_contained(techniques, "colliding update"))
    priced.cycles[Odds::Dear] =
        std::max(priced.cycles[Odds::Dear], target_.cyclesOf(Work::Reload) / 2);
  priced.instructions = trial.cost().instructionsIn(loop);
  priced.isPlain = !length && plan_.reloads.empty() && trial.cost().isPlain(loop);
  priced.mayCombine = trial.mayCombine;
  return priced;
}

double StageSearch::meanCycles(const Stage &stage) {
  const ByOdds<double> cycles = steadyCycles(stage);
  // More code is more that the model can be wrong about, and takes longer to compile.
  constexpr double doubtfulSize = 1500;
  constexpr double mostDoubt = 1.06;
  const double doubt = std::min(1 + price(stage).instructions / doubtfulSize, mostDoubt);
  // Falling behind scalar code counts twice.
  return doubt * meanOf([&](Odds odds) {
           return cycles[odds] *
                  std::max(1.0, cycles[odds] / scalar_.steadyCycles(odds, innerLength_));
         });
}

Stage StageSearch::chooseMainStage(unsigned rank) {
  Stage best{};
  const auto consider = [&](const Stage &stage, double required = margin) {
    // A layout is for the steps that do the work, more than for those that are skipped.
    if (stage.testsMasks && best.width != 0 &&
        (stage.keepsRows != best.keepsRows || stage.keepsRecords != best.keepsRecords))
      required *= steadyCycles(best)[Odds::Even] / steadyCycles(stage)[Odds::Even];
    const bool wins = best.width == 0 || meanCycles(stage) < required * meanCycles(best);
    best = wins ? stage : best;
    return wins;
  };
  const bool hasRows = hasRowsToKeep(plan_);
  const bool testsMasks = hasMasksToTest(plan_);
  const bool hasRecords = any_of(plan_.accesses, [](const auto &entry) {
    const auto &[recipe, access] = entry;
    const auto stride = access.affine ? constantOf(access.affine->stride) : std::nullopt;
    return stride > access.bytes && stride <= 8 && isPowerOf2_64(*stride) &&
           recipe->data()->type()->isIntegerTy();
  });
  const unsigned widest = laneBitsOf(plan_).second;
  for (const unsigned width : widths()) {
    const Stage planes{.width = width, .testsMasks = testsMasks};
    // Half-empty registers must be clearly better, since prices count each move between blocks.
    consider(planes, width * widest >= std::max(target_.vectorBits, 256U) ? 1 / margin : 0.92);
    if (hasRows)
      consider({.width = width, .keepsRows = true, .testsMasks = testsMasks},
               best.width == width ? 1.1 : margin);
    if (hasRecords)
      consider({.width = width, .keepsRecords = true, .testsMasks = testsMasks},
               best.width == width ? 1.03 : margin);
    // Narrower vectors seldom catch up once they have fallen behind.
    if (!hasRows && !keepsInRegisters(plan_) && !hasRecords &&
        (price(planes).isPlain || meanCycles(planes) > 1.15 * meanCycles(best)))
      break;
  }
  if (Stage plain = best; std::exchange(plain.testsMasks, false))
    consider(plain, 1.2);
  for (const Stage &estimating : withEstimates(best))
    consider(estimating, 0.92);
  if (hints_.interleave)
    best.parts = std::clamp(plan_.maxLanes / best.width, 1U, hints_.interleave);
  // Only a loop whose inner loop waits on its own results gains from the longest steps.
  const unsigned limit =
      std::min(mostLanes() / best.width, plan_.loop.isInnermost() ? 4 : LoopOptions::maxInterleave);
  // The more lanes a mask has, the more seldom it is empty.
  constexpr unsigned mostTested = 32;
  // A long step has work enough to overlap, and two of them would spill.
  constexpr double longStep = 150;
  // The test for a repair ends a long chain, and two chains overlap better than the prices say.
  const bool repairs = any_of(plan_.body->body(), std::mem_fn(&Recipe::isRepair));
  while (!hints_.interleave && best.parts < limit &&
         (!plan_.loop.isInnermost() || price(best).instructions < longStep) &&
         (!best.testsMasks || best.lanes() < mostTested) && isSmall(2 * best.lanes()) &&
         consider(like(best, best.width, 2 * best.parts),
                  repairs && best.parts == 1 ? 1.06 : margin)) {
  }
  // Lanes that come one by one need not be joined across blocks.
  if (!hints_.width && !hints_.interleave && best.width >= 8 && 2 * best.parts <= limit &&
      plan_.loop.isInnermost() && scatters(best))
    consider(like(best, best.width / 2, 2 * best.parts), 0.9);
  return rank ? runnerUp(best, rank) : best;
}

SmallVector<Stage, 3> StageSearch::withEstimates(const Stage &exact) const {
  const bool hasRoots = hasRootsToEstimate(plan_);
  const bool hasQuotients = hasQuotientsToEstimate(plan_);
  SmallVector<Stage, 3> stages;
  for (const auto [roots, quotients] : {std::pair(true, false), {false, true}, {true, true}})
    if ((hasRoots || !roots) && (hasQuotients || !quotients))
      // Two parts share the test of an estimate, which one might not repay.
      stages.push_back({.width = exact.width,
                        .parts = 2 * exact.width <= mostLanes() ? 2U : 1U,
                        .testsMasks = exact.testsMasks,
                        .estimatesRoots = roots,
                        .estimatesQuotients = quotients});
  return stages;
}

/// The last that there is, if there are fewer.
Stage StageSearch::runnerUp(const Stage &best, unsigned rank) {
  std::vector<Stage> stages{best};
  for (const unsigned width : widths())
    for (unsigned parts = 1; parts <= LoopOptions::maxInterleave; parts *= 2)
      if (const Stage stage = like(best, width, parts);
          stage != best && stage.lanes() <= mostLanes() && (parts == 1 || isSmall(stage.lanes())) &&
          (!hints_.interleave || parts == best.parts))
        stages.push_back(stage);
  std::ranges::sort(drop_begin(stages), {}, [&](const Stage &stage) { return meanCycles(stage); });
  return stages[std::min<std::size_t>(rank, stages.size() - 1)];
}

unsigned StageSearch::mostLanes() const {
  return std::min(plan_.maxLanes, maxLength_
                                      ? bit_floor(SaturatingMultiply(maxLength_, plan_.fields))
                                      : plan_.maxLanes);
}

bool StageSearch::isSmall(unsigned lanes) const {
  constexpr unsigned maxRegisterOperations = 400;
  unsigned bits = 0;
  for (const Recipe *recipe : recipesIn(plan_.body))
    if (recipe->varying && !recipe->is(Op::Induction) && !recipe->is(Op::Offset))
      bits += plan_.serialCycleOf.contains(recipe) || (recipe->is(Op::Call) && !recipe->isRepair())
                  ? target_.vectorBits
                  : recipe->bits();
  return bits * lanes <= maxRegisterOperations * target_.vectorBits;
}

/// From the width that fills a register with the narrowest data, down to half of that for the
/// widest.
SmallVector<unsigned, 4> StageSearch::widths() const {
  if (hints_.width)
    return {std::min(hints_.width, plan_.maxLanes)};
  const auto [narrowest, widest] = laneBitsOf(plan_);
  unsigned width =
      std::max(2U, std::min({LoopOptions::maxWidth, target_.vectorBits / narrowest, mostLanes()}));
  const unsigned last = std::clamp(target_.vectorBits / widest / 2, 2U, width);
  SmallVector<unsigned, 4> found;
  for (; width >= last && found.size() < 4; width /= 2)
    if (width == last || (isSmall(width) && !groupsSpill(plan_, width)))
      found.push_back(width);
  // Narrow steps may divide the distance of a dependence, and wait less for each other.
  for (; width > 0 && keepsInRegisters(plan_); width /= 2)
    if (width == 1 || plan_.serialCycles.empty())
      found.push_back(width);
  // Two lanes do not repay a shuffle on the recurrence: one that joins two stores, or one that
  // keeps the spare lanes of a register from raising float flags.
  if (keepsInRegisters(plan_) && any_of(plan_.reloads, [](const auto &reload) {
        return reload.second % 2 != 0 || reload.first->type()->isFloatTy();
      }))
    erase(found, 2U);
  return found;
}

} // namespace lanewise::vectorize
