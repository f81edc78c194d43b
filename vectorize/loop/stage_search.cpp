// The search is greedy, so it lowers about a dozen candidates: the width by the cost of a long
// loop, then the interleave likewise, then the tail by the cost over a spread of lengths.
#include "vectorize/loop/stage_search.hpp"

#include "vectorize/loop/first_look.hpp"
#include "vectorize/loop/lower/techniques.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include "vectorize/loop/reshape/reshape.hpp"
#include "vectorize/loop/transform/cycles.hpp"
#include <cmath>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// A load that overlaps a recent store without matching it waits for that store to complete.
double reloadStall(const LoopPlan &plan, const Stage &stage) {
  double stall = 0;
  for (const auto &[load, distance] : plan.reloads) {
    if (isForwarded(plan.accessOf(load), stage.width))
      continue;
    const double steps = std::max(1.0, static_cast<double>(distance) / stage.lanes());
    const bool matches = distance % stage.width == 0;
    if (stage.width > 1 && (distance >= stage.lanes() || !matches))
      stall = std::max(stall,
                       plan.analyses.target.cyclesOf(matches ? Work::Reload : Work::BlockedReload) /
                           steps);
  }
  return stall;
}

/// A masked store passes nothing on to a load, so the next row of a nest that updates the same
/// elements waits for it.
double rowStall(const Lowered &lowered, unsigned length) {
  const LoopPlan &plan = lowered.source;
  const Loop *rows = plan.loop.getParentLoop();
  const Stage &last = lowered.candidate.stages.back();
  constexpr unsigned hidingSteps = 4;
  if (!rows || !last.masked || length % last.width == 0 || length > hidingSteps * last.width)
    return 0;
  const bool updates = any_of(plan.accesses, [&](const auto &entry) {
    const auto &[store, access] = entry;
    return store->is(Op::Store) && access.affine &&
           plan.analyses.evolution.isLoopInvariant(access.affine->start, rows) &&
           any_of(plan.accesses, [&](const auto &other) {
             return other.first->is(Op::Load) && other.second.pointer == access.pointer;
           });
  });
  return updates ? 2 * plan.analyses.target.cyclesOf(Work::BlockedReload) : 0;
}

/// The scalar loop that follows vector code is not unrolled.
double remainderCycles(const ScalarCost &scalar, unsigned length, Odds odds, unsigned innerLength) {
  constexpr double counting = 0.4;
  return scalar.cyclesFor(length, odds, innerLength) + counting * length;
}

/// Whether a partial step costs what a whole one does, so that no other tail need be priced.
bool masksForFree(const LoopPlan &plan) {
  const auto isPlain = [&](const Recipe *recipe) {
    if (recipe->is(Op::Scan))
      return recipe->combiner() != Combiner::Affine && (isReduction(recipe) || countOf(recipe));
    if (recipe->kind() != OpKind::Memory)
      return true;
    const Access &access = plan.accessOf(recipe);
    return access.affine && std::cmp_less_equal(std::abs(strideOf(access)), access.bytes);
  };
  return plan.analyses.target.maskRegisters && plan.serialCycles.empty() &&
         all_of(recipesIn(plan.body), isPlain);
}

/// The sizes of the narrowest and the widest data.
std::pair<unsigned, unsigned> laneBitsOf(const LoopPlan &plan) {
  unsigned narrowest = 64;
  unsigned widest = 8;
  for (const Recipe *recipe : recipesIn(plan.body)) {
    const Recipe *data = recipe->data();
    if (!recipe->varying || data->bits() < 8 || data->type()->isPointerTy() ||
        recipe->is(Op::Induction))
      continue;
    narrowest = std::min(narrowest, bit_ceil(data->bits()));
    widest = std::clamp(bit_ceil(data->bits()), widest, 64U);
  }
  return {narrowest, std::max(narrowest, widest)};
}

/// A stage of the same kind as `model`.
Stage like(Stage model, unsigned width, unsigned parts = 1, bool masked = false) {
  model.width = width;
  model.parts = parts;
  model.masked = masked;
  return model;
}

} // namespace

bool keepsInRegisters(const LoopPlan &plan) {
  return plan.obstacle &&
         (any_of(plan.carried, [](const Carried &value) { return !value.phi; }) ||
          any_of(plan.accesses, [](const auto &entry) { return entry.second.forwarding; }));
}

double meanOf(function_ref<double(Odds)> value) {
  return std::cbrt(value(Odds::Cheap) * value(Odds::Even) * value(Odds::Dear));
}

double cyclesFor(const Trial &trial, const ScalarCost &scalar, unsigned length, Odds odds,
                 unsigned innerLength) {
  Lowered &lowered = *trial.lowered;
  const unsigned looks = firstLookOf(lowered.source);
  // A stretch is tried more than once, and the scalar loop counts down to each try.
  const double stretchCycles = lowered.source.limits.empty() ? 0 : 20;
  if (length < lowered.candidate.minimumIterations || length <= looks)
    return scalar.cyclesFor(length, odds, innerLength) +
           (lowered.source.loop.isOutermost() ? 0 : stretchCycles);
  const Stage &main = lowered.candidate.stages.front();
  // The step that finds an exit is run for nothing, and so is one of each later stage.
  const bool searches = !lowered.source.exits().empty();

  const unsigned rolled = length * lowered.source.fields;
  // The scalar loop steps over the end of a stretch.
  const unsigned left = lowered.expect(rolled) / lowered.source.fields + searches + looks +
                        !lowered.source.limits.empty();
  for (Recipe *loop : searches ? lowered.stageLoops : Recipes())
    if (loop && loop->parent() && loop->frequency == 0)
      loop->frequency = loop->parent()->frequency = 1;
  return trial.cost().cyclesOf(lowered.plan.root(), odds, innerLength) +
         remainderCycles(scalar, left, odds, innerLength) +
         static_cast<double>(rolled) / main.lanes() * reloadStall(lowered.source, main) +
         rowStall(lowered, rolled) + stretchCycles;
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
  // A longer step must gain this much, since it costs code and leaves more to the tail.
  constexpr double margin = 0.97;
  Stage best{};
  const auto consider = [&](const Stage &stage, double required = margin) {
    const bool wins = best.width == 0 || meanCycles(stage) < required * meanCycles(best);
    best = wins ? stage : best;
    return wins;
  };
  const bool storesRows =
      any_of(plan_.groups, [](const Group &group) { return group.leader->is(Op::Store); });
  const bool testsMasks = hasMasksToTest(plan_);
  const bool hasRecords = any_of(make_second_range(plan_.accesses), [](const Access &access) {
    const auto stride = access.affine ? constantOf(access.affine->stride) : std::nullopt;
    return stride > access.bytes && stride <= 8 && access.bytes <= 2 && isPowerOf2_64(*stride);
  });
  const unsigned widest = laneBitsOf(plan_).second;
  for (const unsigned width : widths()) {
    const Stage planes{.width = width, .testsMasks = testsMasks};
    // Half-empty registers must be clearly better, since prices count each move between blocks.
    consider(planes, width * widest >= std::max(target_.vectorBits, 256U) ? 1 / margin : 0.92);
    if (storesRows)
      consider({.width = width, .keepsRows = true, .testsMasks = testsMasks},
               best.width == width ? 1.1 : margin);
    if (hasRecords)
      // LLVM folds many of the shifts and masks that take records apart.
      consider({.width = width, .keepsRecords = true, .testsMasks = testsMasks},
               best.width == width ? 1.25 : margin);
    // Narrower vectors seldom catch up once they have fallen behind.
    if (!storesRows && !keepsInRegisters(plan_) && !hasRecords &&
        (price(planes).isPlain || meanCycles(planes) > 1.15 * meanCycles(best)))
      break;
  }
  if (Stage plain = best; std::exchange(plain.testsMasks, false))
    consider(plain, 1.2);
  if (hints_.interleave)
    best.parts = std::clamp(plan_.maxLanes / best.width, 1U, hints_.interleave);
  // Only a loop whose inner loop waits on its own results gains from the longest steps.
  const unsigned limit =
      std::min(mostLanes() / best.width, plan_.loop.isInnermost() ? 4 : LoopOptions::maxInterleave);
  // The more lanes a mask has, the more seldom it is empty.
  constexpr unsigned mostTested = 32;
  while (!hints_.interleave && best.parts < limit &&
         !(best.testsMasks && best.lanes() >= mostTested) && isSmall(2 * best.lanes()) &&
         consider(like(best, best.width, 2 * best.parts))) {
  }
  return rank ? runnerUp(best, rank) : best;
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
      bits += plan_.serialCycleOf.contains(recipe) || recipe->is(Op::Call) ? target_.vectorBits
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
    if (width == last || isSmall(width))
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
  if (hints_.tail == TailPolicy::Masked || (hints_.tail == TailPolicy::Auto && masksMemory))
    candidates = maskedTailsAfter(main);
  if (hints_.tail == TailPolicy::Masked ||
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
  unsigned minimum = 1;
  while (minimum < most && loses(minimum))
    minimum += std::max(1U, bit_floor(minimum) / 4);
  return minimum;
}

/// Alignment matters where a loop does little but move data.
const Access *StageSearch::headFor(const Candidate &candidate) {
  const Stage &main = candidate.stages.front();
  const Access *store = storeToAlign(plan_, main.width);
  // A known length may have needed no tail so far.
  if (!store || hints_.tail == TailPolicy::Scalar ||
      (exactLength_ && !candidate.stages.back().masked))
    return nullptr;
  constexpr double lightLine = 8;
  return steadyCycles(main)[Odds::Even] * TargetDescription::lineBytes <= lightLine * store->bytes
             ? store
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
  candidate.alignedStore = headFor(candidate);
  const bool isAsLowered = candidate.minimumIterations == 1 && !candidate.alignedStore &&
                           candidate.stages.size() == lowered;
  return isAsLowered ? std::move(best) : lower(candidate);
}

} // namespace lanewise::vectorize
