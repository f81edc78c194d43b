// The search is greedy, so it lowers about a dozen candidates: the width by the cost of a long
// loop, then the interleave likewise, then the tail by the cost over a spread of lengths.
#include "vectorize/loop/planner.hpp"

#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/loop/analyze.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/cost.hpp"
#include "vectorize/plan/printer.hpp"
#include "vectorize/plan/verifier.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// A lowered candidate with its cost.
struct Trial {
  std::unique_ptr<Lowered> lowered;
  std::unique_ptr<Cost> cost;
};

class Planner {
public:
  Planner(const LoopPlan &plan, const Hints &hints, double scalarCycles)
      : plan_(plan), target_(plan.analyses.target), hints_(hints), scalarCycles_(scalarCycles),
        exactLength_(plan.analyses.evolution.getSmallConstantTripCount(&plan.loop)),
        maxLength_(plan.analyses.evolution.getSmallConstantMaxTripCount(&plan.loop)) {}

  /// The best stage for a long loop, and its cycles for each iteration.
  std::pair<Stage, double> chooseMainStage() const {
    // A longer step must gain this much, since it costs code and leaves more to the tail.
    constexpr double margin = 0.97;
    Stage best{};
    double least = HUGE_VAL;
    const auto consider = [&](Stage stage, double required) {
      const double cycles = steadyCycles(stage);
      const bool wins = cycles < required * least || best.width == 0;
      if (wins) {
        best = stage;
        least = cycles;
      }
      return wins;
    };
    const bool storesRows =
        any_of(plan_.groups, [](const Group &group) { return group.leader->is(Op::Store); });
    for (const unsigned width : widths()) {
      consider({width}, margin);
      if (storesRows)
        consider({.width = width, .keepsRows = true}, margin);
    }
    const unsigned mostParts = std::max(1U, mostLanes() / best.width);
    if (hints_.interleave) {
      best.parts = std::clamp(plan_.maxLanes / best.width, 1U, hints_.interleave);
      return {best, steadyCycles(best)};
    }
    // Only a loop whose inner loop waits on its own results gains from the longest steps.
    const unsigned limit =
        std::min(mostParts, plan_.loop.isInnermost() ? 4 : LoopOptions::maxInterleave);
    while (best.parts < limit && isSmall(2 * best.lanes()) &&
           consider({best.width, 2 * best.parts, false, best.keepsRows}, margin)) {
    }
    return {best, least};
  }

  /// The stage that comes `rank` places after `best`, or the last that there is.
  std::pair<Stage, double> runnerUp(Stage best, unsigned rank) const {
    std::vector<std::pair<Stage, double>> stages{{best, steadyCycles(best)}};
    for (const unsigned width : widths())
      for (unsigned parts = 1; parts <= LoopOptions::maxInterleave; parts *= 2) {
        const Stage stage{width, parts, false, best.keepsRows};
        if ((width != best.width || parts != best.parts) && stage.lanes() <= mostLanes() &&
            (parts == 1 || isSmall(stage.lanes())) && (!hints_.interleave || parts == best.parts))
          stages.emplace_back(stage, steadyCycles(stage));
      }
    std::sort(stages.begin() + 1, stages.end(), less_second());
    return stages[std::min<std::size_t>(rank, stages.size() - 1)];
  }

  Trial chooseTail(Stage main) const {
    Trial best;
    double least = HUGE_VAL;
    for (Candidate &candidate : tailsAfter(main)) {
      for (Stage &stage : candidate.stages)
        stage.keepsRows = main.keepsRows;
      Trial trial = lower(candidate);
      // Code is not free: it takes time to compile, and room in the caches.
      constexpr double perRecipe = 1e-4;
      const double score =
          meanLogCycles(trial) + perRecipe * recipesIn(trial.lowered->plan.root()).size();
      if (score < least || !best.lowered) {
        least = score;
        best = std::move(trial);
      }
    }
    return withHead(withMinimum(std::move(best)));
  }

  double cyclesFor(const Trial &trial, unsigned length) const {
    if (length < trial.lowered->candidate.minimumIterations)
      return length * scalarCycles_;
    const unsigned left = trial.lowered->expect(length);
    const Stage &main = trial.lowered->candidate.stages.front();
    return trial.cost->cyclesOf(trial.lowered->plan.root()) + left * scalarCycles_ +
           static_cast<double>(length) / main.lanes() * reloadStall(main);
  }

private:
  Trial lower(const Candidate &candidate) const {
    auto lowered = lowerLoop(plan_, candidate);
    auto cost = std::make_unique<Cost>(lowered->plan, target_);
    return {std::move(lowered), std::move(cost)};
  }

  /// A load that overlaps a recent store without matching it waits for that store to complete.
  double reloadStall(const Stage &stage) const {
    constexpr double blocked = 20;
    constexpr double forwarded = 10;
    double stall = 0;
    for (const unsigned distance : plan_.reloadDistances) {
      const double steps = std::max(1.0, static_cast<double>(distance) / stage.lanes());
      if (stage.width > 1 && (distance >= stage.lanes() || distance % stage.width != 0))
        stall = std::max(stall, (distance % stage.width != 0 ? blocked : forwarded) / steps);
    }
    return stall;
  }

  double steadyCycles(const Stage &stage) const {
    const Trial trial = lower({{stage}});
    const Recipe *loop =
        trial.lowered->stageLoops.empty() ? nullptr : trial.lowered->stageLoops.front();
    if (!loop || !loop->parent() || !trial.lowered->canRun)
      return HUGE_VAL;
    // What a short loop does before and after its steps is part of its cost.
    constexpr unsigned shortLength = 256;
    if (const unsigned length = alignDown(maxLength_, stage.lanes());
        length && maxLength_ <= shortLength)
      return cyclesFor(trial, length) / length;
    return (trial.cost->cyclesOf(loop) + reloadStall(stage)) / stage.lanes();
  }

  unsigned mostLanes() const {
    return std::min(plan_.maxLanes, maxLength_ ? bit_floor(maxLength_) : plan_.maxLanes);
  }

  bool isSmall(unsigned lanes) const {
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
  SmallVector<unsigned, 4> widths() const {
    if (hints_.width)
      return {std::min(hints_.width, plan_.maxLanes)};
    unsigned narrowest = 64;
    unsigned widest = 8;
    for (const Recipe *recipe : recipesIn(plan_.body)) {
      const Recipe *data = recipe->data();
      if (!recipe->varying || data->bits() < 8 || data->type()->isPointerTy() ||
          data->is(Op::Induction))
        continue;
      narrowest = std::min(narrowest, bit_ceil(data->bits()));
      widest = std::clamp(bit_ceil(data->bits()), widest, 64U);
    }
    unsigned width = std::max(
        2U, std::min({LoopOptions::maxWidth, target_.vectorBits / narrowest, mostLanes()}));
    const unsigned last =
        std::clamp(target_.vectorBits / std::max(widest, narrowest) / 2, 2U, width);
    SmallVector<unsigned, 4> found;
    for (; width >= last && found.size() < 4; width /= 2)
      if (width == last || isSmall(width))
        found.push_back(width);
    return found;
  }

  SmallVector<Candidate, 4> maskedTailsAfter(Stage main) const {
    const auto masked = [&](unsigned parts) { return Stage{main.width, parts, true}; };
    SmallVector<Candidate, 4> candidates;
    // A masked stage that repeats spends a dozen scalar instructions on each step, and registers.
    constexpr double heavyStep = 24;
    const bool isHeavy =
        !plan_.loop.isInnermost() || steadyCycles({main.width}) * main.width >= heavyStep;
    if (main.parts == 1 || isHeavy)
      candidates.push_back({{main, masked(1)}});
    else
      candidates.push_back({{main, {main.width}, masked(1)}});
    if (main.parts > 1 && (!plan_.breaks().empty() || hints_.tail == TailPolicy::Masked))
      return candidates;
    if (main.parts == 2 || (main.parts > 2 && !plan_.loop.isInnermost()))
      candidates.push_back({{main, masked(std::min(main.parts, 4U))}});
    if (!plan_.loop.isInnermost() || (maxLength_ && maxLength_ <= main.lanes()))
      candidates.push_back({{masked(main.parts)}});
    return candidates;
  }

  SmallVector<Candidate, 4> tailsAfter(Stage main) const {
    const Stage single{main.width};
    SmallVector<Candidate, 4> candidates;
    if (hints_.tail != TailPolicy::Scalar && (hints_.tail == TailPolicy::Masked || target_.avx))
      candidates = maskedTailsAfter(main);
    if (hints_.tail == TailPolicy::Masked)
      return candidates;

    Candidate whole{{main}};
    if (main.parts > 1)
      whole.stages.push_back(single);
    // A run that ends at a page boundary must be finished before the next can start.
    const auto add = [&](Candidate candidate) {
      if (!plan_.exits().empty() && !candidate.stages.back().isTotal())
        candidate.stages.push_back({1});
      candidates.push_back(std::move(candidate));
    };
    add(whole);
    if (main.width >= 8) {
      whole.stages.push_back({main.width / (main.width >= 32 ? 4 : 2)});
      add(whole);
    }
    return candidates;
  }

  double meanLogCycles(const Trial &trial) const {
    if (exactLength_)
      return std::log(cyclesFor(trial, exactLength_));
    constexpr std::array lengths{5U, 14U, 27U, 107U, 427U, 3411U};
    double total = 0;
    for (const unsigned length : lengths)
      total += std::log(cyclesFor(trial, maxLength_ ? std::min(length, maxLength_) : length));
    return total / lengths.size();
  }

  /// The scalar loop takes the lengths at which it is faster. If it is not there anyway, it must
  /// be much faster at some.
  Trial withMinimum(Trial trial) const {
    if (hints_.width || exactLength_ || !plan_.iterations)
      return trial;
    Candidate candidate = trial.lowered->candidate;
    constexpr double costlyStart = 16;
    if (plan_.mayFinish && plan_.assumptions.empty() && candidate.stages.back().isTotal() &&
        (!plan_.loop.isInnermost() || cyclesFor(trial, 1) < costlyStart + scalarCycles_))
      return trial;
    // A few scalar iterations do not wait on their recurrence, since they overlap what follows.
    const bool hasScan =
        any_of(plan_.carried, [](const Carried &value) { return value.recipe->is(Op::Scan); });
    const double scalarCycles =
        hasScan && plan_.loop.isInnermost() ? scalarCycles_ / 2 : scalarCycles_;
    // Scalar code is priced at its steady pace, which a loop does not reach in a few iterations.
    const unsigned few = hasScan ? 20 : 12;
    const unsigned most =
        std::min(candidate.stages.front().lanes(), candidate.stages.back().masked ? few : UINT_MAX);
    unsigned &minimum = candidate.minimumIterations;
    while (minimum < most && cyclesFor(trial, minimum) > minimum * scalarCycles)
      minimum += std::max(1U, minimum / 4);
    return minimum > 1 ? lower(candidate) : std::move(trial);
  }

  /// Alignment matters where a loop does little but move data.
  Trial withHead(Trial trial) const {
    Candidate candidate = trial.lowered->candidate;
    const Stage &main = candidate.stages.front();
    candidate.alignedStore = storeToAlign(plan_, main.width);
    // A known length may have needed no tail so far.
    if (!candidate.alignedStore || hints_.tail == TailPolicy::Scalar ||
        (exactLength_ && !candidate.stages.back().masked))
      return trial;
    constexpr double lightLine = 8;
    const bool pays = steadyCycles(main) * TargetDescription::lineBytes <=
                      lightLine * candidate.alignedStore->bytes;
    return pays ? lower(candidate) : std::move(trial);
  }

  const LoopPlan &plan_;
  const TargetDescription &target_;
  const Hints &hints_;
  double scalarCycles_;
  /// Zero if unknown.
  unsigned exactLength_;
  unsigned maxLength_;
};

Verdict verdictOf(Error error) {
  Verdict verdict;
  handleAllErrors(
      std::move(error), [&](const Refused &refused) { verdict = refused.verdict; },
      [&](const ErrorInfoBase &other) {
        verdict = {Refusal::InternalError, "its plan is invalid: " + other.message(),
                   "report this loop as a fault in Lanewise"};
      });
  return verdict;
}

Verdict unprofitable(const LoopPlan &plan, const Lowered &lowered, double ratio) {
  if (plan.obstacle)
    return *plan.obstacle;
  if (!lowered.canRun)
    return {Refusal::Dependence, "the memory that it writes overlaps what other iterations use",
            "write the results to another array, if the algorithm allows"};
  const std::string reason = formatv("vector code would be about {0:f1} times as fast", ratio);
  const auto uses = [techniques = lowered.techniques()](StringRef technique) {
    return is_contained(techniques, technique);
  };
  if (uses("replication") && !plan.analyses.options.vectorMath && !plan.analyses.target.neon)
    return {Refusal::Unprofitable, reason + ", since a call or division runs lane by lane",
            "for math functions, use fp=relaxed to get their vector forms"};
  if (uses("gather") || uses("scatter"))
    return {Refusal::Unprofitable,
            reason + ", since neighbouring iterations use scattered addresses",
            "lay the data out so that neighbouring iterations use neighbouring elements"};
  return {Refusal::Unprofitable, reason + " on this CPU",
          "set width, or use #pragma clang loop vectorize(enable), to try it anyway"};
}

/// Whether all but moving data and picking bits out of it runs lane by lane. Such a plan only
/// unrolls the loop, as the scalar code will be too, and adds extracts and spills.
bool isOnlyUnrolled(const LoopPlan &plan) {
  return !plan.serialCycles.empty() && all_of(recipesIn(plan.body), [&](const Recipe *recipe) {
    const bool picksBits =
        is_contained({Op::And, Op::LShr}, recipe->op()) && !recipe->operand(1)->varying;
    return !recipe->varying || plan.serialCycleOf.contains(recipe) || recipe->isExtension() ||
           picksBits ||
           is_contained({Op::Load, Op::Store, Op::Offset, Op::Induction, Op::Trunc}, recipe->op());
  });
}

Error propose(Proposal &proposal, Loop &loop, const Analyses &analyses, bool assumeUnitStrides) {
  const Hints hints = Hints::of(loop, analyses.options);
  if (hints.isVectorizedAlready)
    return refuse(Refusal::Disabled, "the input marks it as vectorized already",
                  "give Lanewise the IR from before vectorization");
  if (hints.isDisabled)
    return refuse(Refusal::Disabled, "a pragma switches vectorization off", "remove the pragma");

  assumeUnitStrides &= !getBooleanLoopAttribute(&loop, acrossRowsTag);
  double scalarCycles = 0;
  auto plan = analyzeLoop(loop, analyses, assumeUnitStrides, [&](const LoopPlan &scalar) {
    const Cost cost(scalar.plan, analyses.target);
    proposal.scalarCycles = cost.ownCyclesOf(scalar.body);
    scalarCycles = cost.cyclesOf(scalar.body);
  });
  if (!plan)
    return plan.takeError();
  if (analyses.options.describePlans) {
    proposal.plan = printPlan((*plan)->plan);
    proposal.planGraph = printPlanGraph((*plan)->plan, loop.getHeader()->getParent()->getName());
  }

  const Planner planner(**plan, hints, scalarCycles);
  auto [main, cycles] = planner.chooseMainStage();
  const unsigned rank = analyses.options.rank;
  if (rank)
    std::tie(main, cycles) = planner.runnerUp(main, rank);
  // The model is rough, so a small gain is not worth the risk and the code, unless it gets timed.
  const double requiredGain = rank ? 0.6 : 1.1;
  const double ratio = std::min(scalarCycles / cycles, isOnlyUnrolled(**plan) ? 1 : HUGE_VAL);
  proposal.isRequested = hints.isRequested && (!(*plan)->obstacle || ratio >= 1);
  const bool isForced = proposal.isRequested || analyses.options.width;
  Trial trial = ratio >= requiredGain || isForced ? planner.chooseTail(main)
                                                  : Trial{lowerLoop(**plan, {{main}}), nullptr};
  if (!trial.cost || !trial.lowered->canRun)
    return make_error<Refused>(unprofitable(**plan, *trial.lowered, ratio));
  if (Error error = verifyPlan(trial.lowered->plan))
    return error;
  proposal.vectorCycles = planner.cyclesFor(trial, expectedIterations(analyses.evolution, loop));
  proposal.source = std::move(*plan);
  proposal.lowered = std::move(trial.lowered);
  return Error::success();
}

} // namespace

Proposal proposeFor(Loop &loop, const Analyses &analyses, bool assumeUnitStrides) {
  Proposal proposal;
  // For a loop that cannot even be imported.
  constexpr double instructionsPerCycle = 3;
  for (const BasicBlock *block : loop.blocks())
    if (analyses.loops.getLoopFor(block) == &loop)
      proposal.scalarCycles += block->size() / instructionsPerCycle;
  if (Error error = propose(proposal, loop, analyses, assumeUnitStrides))
    proposal.verdict = verdictOf(std::move(error));
  return proposal;
}

} // namespace lanewise::vectorize
