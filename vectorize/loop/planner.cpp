#include "vectorize/loop/planner.hpp"

#include "vectorize/block/slp/trial.hpp"
#include "vectorize/loop/analyze.hpp"
#include "vectorize/loop/reshape/reshape.hpp"
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/loop/stage_search.hpp"
#include "vectorize/loop/transform/usual_ranges.hpp"
#include "vectorize/plan/printer.hpp"
#include "vectorize/plan/verifier.hpp"
#include "vectorize/report/call_hint.hpp"
#include "vectorize/target/vector_math.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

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

/// How the loop's math calls could get vector forms, if they have none now.
std::optional<std::string> remedyForMath(const LoopPlan &plan) {
  SmallVector<const CallBase *> calls;
  for (const Recipe *recipe : recipesIn(plan.body))
    if (recipe->is(Op::Call))
      calls.push_back(cast<CallBase>(recipe->details.origin));
  return plan.analyses.options.vectorMath ? std::nullopt : hintOnMath(calls, plan.analyses.target);
}

Verdict unprofitable(const LoopPlan &plan, const Lowered &lowered, const ScalarCost &scalar,
                     const ByOdds<double> &gains) {
  if (plan.obstacle)
    return *plan.obstacle;
  if (!lowered.canRun)
    return {Refusal::Dependence, "the memory that it writes overlaps what other iterations use",
            "write the results to another array, if the algorithm allows"};
  const auto [least, most] = std::ranges::minmax(gains);
  std::string reason = formatv("vector code would be about {0:f1}", least);
  if (most > 1.2 * least)
    reason += formatv(" to {0:f1}", most);
  reason += scalar.isPacked ? " times as fast as its packed body" : " times as fast";
  const auto uses = [techniques = lowered.techniques()](StringRef technique) {
    return is_contained(techniques, technique);
  };
  const auto callsMath = [](const Recipe *recipe) {
    return recipe->is(Op::Call) && !mathFunctionOf(*cast<CallBase>(recipe->details.origin)).empty();
  };
  const std::string force =
      "set width, or use #pragma clang loop vectorize(enable), to try it anyway";
  if (uses("replication")) {
    std::string hint = remedyForMath(plan).value_or(force);
    // The vector forms of some functions are of no use while another runs lane by lane.
    for (const Recipe *recipe : recipesIn(plan.body))
      if (recipe->is(Op::Call) && !recipe->isRepair() && !callsMath(recipe))
        hint = hintOn(*cast<CallBase>(recipe->details.origin));
    return {Refusal::Unprofitable, reason + ", since a call or division runs lane by lane", hint};
  }
  if (uses("gather") || uses("scatter"))
    return {Refusal::Unprofitable,
            reason + ", since neighbouring iterations use scattered addresses",
            "lay the data out so that neighbouring iterations use neighbouring elements"};
  return {Refusal::Unprofitable,
          reason + (most > 1.2 * least ? ", as its branches go" : " on this CPU"), force};
}

/// Whether vector code loses little if the branches go badly for it, or far less than scalar code
/// does if they go the other way. The prices of scattered accesses are too rough for the second.
bool isWorthTheRisk(const ByOdds<double> &gains, bool isRough) {
  const auto [least, most] = std::ranges::minmax(gains);
  return least >= 0.8 || (!isRough && least >= 0.55 && least * most >= 1.1);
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

/// Whether an iteration touches neighbouring elements, and the next one is further on than that.
/// Only then can a packed body win; and a stride that is not known is then that of rows.
bool worksOnRows(const Loop &loop, ScalarEvolution &evolution, bool withUnknownStride) {
  SmallDenseMap<const SCEV *, std::int64_t, 8> offsets;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &access : make_filter_range(*block, IsaPred<LoadInst, StoreInst>)) {
      const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(&access));
      std::vector<Assumption> unused;
      const auto value = AffineAnalysis(evolution, loop).affineOf(address, &unused);
      const auto stride = value ? constantOf(value->stride) : std::nullopt;
      if (stride && (withUnknownStride ||
                     std::abs(*stride) <= getLoadStoreType(&access)->getScalarSizeInBits() / 8))
        continue;
      const auto [offset, rest] = splitConstant(evolution, value ? value->start : address);
      if (offsets.try_emplace(rest, offset).first->second != offset)
        return true;
    }
  return false;
}

/// Requires each innermost loop to be shorter than `limit`. False if that cannot be told ahead.
bool limitInnerLoops(LoopPlan &plan, unsigned limit) {
  ScalarEvolution &evolution = plan.analyses.evolution;
  const AffineAnalysis affine(evolution, plan.loop);
  return all_of(plan.loop.getLoopsInPreorder(), [&](const Loop *inner) {
    if (!inner->isInnermost() || evolution.getSmallConstantTripCount(inner))
      return true;
    const SCEV *repeats = evolution.getSymbolicMaxBackedgeTakenCount(inner);
    if (!affine.isAvailable(repeats))
      return false;
    plan.require(plan.builder.compare(CmpInst::ICMP_ULT, plan.plan.liveIn(repeats), limit - 1),
                 "length guard");
    return true;
  });
}

/// The loop as it is written, and then reshaped, of those that are legal.
Expected<SmallVector<std::unique_ptr<LoopPlan>, 2>> plansOf(Loop &loop, const Analyses &analyses,
                                                            Reading reading) {
  auto written = analyzeLoop(loop, analyses, reading);
  reading.reshapes = true;
  auto reshaped = loop.isInnermost() ? analyzeLoop(loop, analyses, reading) : nullptr;
  std::unique_ptr<LoopPlan> other;
  if (Error fault = handleErrors(std::move(reshaped).moveInto(other), [](const Refused &) {}))
    return joinErrors(written.takeError(), std::move(fault));
  if (!written && !other)
    return written.takeError();
  SmallVector<std::unique_ptr<LoopPlan>, 2> plans;
  // Where accesses cross, the first would only fail its guard.
  if (written && !(other && other->stretch->crosses))
    plans.push_back(std::move(*written));
  consumeError(written.takeError());
  if (!other)
    return plans;
  // Where each field has a recurrence of its own, one variable for each may be best.
  reading.mayReroll = false;
  if (other->fields > 1 && other->obstacle)
    if (auto unrolled = expectedToOptional(analyzeLoop(loop, analyses, reading)))
      plans.push_back(std::move(*unrolled));
  plans.push_back(std::move(other));
  return plans;
}

/// What a later plan may cost, as a share of the best so far.
double marginFor(const LoopPlan &plan) {
  // Guarded factors take a second vector loop, for when they turn out wide.
  if (is_contained(plan.techniques, factorGuard) ||
      any_of(plan.assumptions, [](const Assumption &assumption) {
        const auto *test = std::get_if<assume::IsTrue>(&assumption);
        return test && test->technique == factorGuard;
      }))
    return 0.85;
  // A range may turn out short. The other reshapings leave less to the tail, and so win a tie.
  return is_contained(plan.techniques, technique::splitRange) ? 0.95 : 1.05;
}

void considerPacking(ScalarCost &scalar, const Loop &loop, const Analyses &analyses) {
  auto packed = packedPaceOf(loop, analyses.pass);
  if (!packed)
    return;
  // The back end makes more of partial vectors and of single lanes than their prices say.
  for (Pace &pace : *packed)
    pace.busy *= 1.2;
  scalar.isPacked = (*packed)[Odds::Even].cycles() < scalar.pace[Odds::Even].cycles();
  if (scalar.isPacked)
    scalar.pace = *packed;
}

/// Rows at a run-time pitch are mostly the few of a tile, which would not repay the set-up.
double leastGain(const ScalarCost &scalar, bool goesAcrossRows) {
  return scalar.isPacked && goesAcrossRows ? 1.7 : 1.1;
}

Error propose(Proposal &proposal, Loop &loop, const Analyses &analyses, const Request &request) {
  const Hints hints = Hints::of(loop, analyses.options);

  if (hints.isVectorizedAlready)
    return refuse(Refusal::Disabled, "the input marks it as vectorized already",
                  "give Lanewise the IR from before vectorization");
  if (hints.isDisabled)
    return refuse(Refusal::Disabled, "a pragma switches vectorization off", "remove the pragma");
  ScalarCost &scalar = proposal.scalar;
  const bool hasRows = loop.isInnermost() && loop.isLoopSimplifyForm() &&
                       instructionsIn(loop) <= maxLoopInstructions &&
                       worksOnRows(loop, analyses.evolution, false);
  if (!hints.width && hasRows)
    considerPacking(scalar, loop, analyses);
  const bool goesAcrossRows = getBooleanLoopAttribute(&loop, acrossRowsTag) ||
                              (hasRows && worksOnRows(loop, analyses.evolution, true));
  Reading reading{request.assumesUnitStrides && !goesAcrossRows};
  auto plans = plansOf(loop, analyses, reading);
  if (!plans)
    return plans.takeError();
  if (request.assumesUnitStrides && !request.innerLimit && hasFactorsToGuard(*plans->back())) {
    reading.assumesNarrowFactors = true;
    reading.reshapes = plans->back()->stretch != nullptr;
    if (auto guarded = expectedToOptional(analyzeLoop(loop, analyses, reading)))
      plans->push_back(std::move(*guarded));
  }
  if (request.innerLimit && !limitInnerLoops(*plans->front(), request.innerLimit))
    return refuse(Refusal::UnknownTripCount, "the loops in it have no length that is known ahead",
                  "");
  const unsigned rank = analyses.options.rank;
  std::unique_ptr<StageSearch> best;
  Stage main{};
  for (std::unique_ptr<LoopPlan> &plan : *plans) {
    const double margin = marginFor(*plan);
    Hints own = hints;
    if (!own.width && isOnlyUnrolled(*plan) && keepsInRegisters(*plan))
      own.width = 1;
    auto search = std::make_unique<StageSearch>(*plan, own, scalar, request.innerLength());
    const Stage stage = search->chooseMainStage(rank);
    if (best && search->meanCycles(stage) >= margin * best->meanCycles(main))
      continue;
    best = std::move(search);
    main = stage;
    std::swap(plan, plans->front());
  }
  LoopPlan &plan = *plans->front();
  StageSearch &search = *best;
  if (analyses.options.describePlans) {
    proposal.plan = printPlan(plan.plan);
    proposal.planGraph = printPlanGraph(plan.plan, loop.getHeader()->getParent()->getName());
  }
  const ByOdds<double> cycles = search.steadyCycles(main);
  ByOdds<double> gains;
  for (const Odds odds : allOdds)
    gains[odds] = std::min(scalar.steadyCycles(odds, request.innerLength()) / cycles[odds],
                           isOnlyUnrolled(plan) && !keepsInRegisters(plan) ? 1 : HUGE_VAL);
  const double gain = meanOf([&](Odds odds) { return gains[odds]; });
  // The model is rough, so a small gain is not worth the risk and the code, unless it gets timed.
  const bool pays = rank ? gain >= 0.6
                         : gain >= leastGain(scalar, goesAcrossRows) &&
                               isWorthTheRisk(gains, search.scatters(main));
  proposal.isRequested = hints.isRequested && (!plan.obstacle || gain >= 1);
  const bool isForced = proposal.isRequested || analyses.options.width;
  bool isChosen = pays || isForced;
  Trial trial = isChosen ? search.complete(main) : Trial{lowerLoop(plan, {{main}})};
  // A loop that is often short may never repay what the vector code does around its steps.
  const unsigned most = analyses.evolution.getSmallConstantMaxTripCount(&loop);
  const unsigned longest = loop.isOutermost() ? usualLength : 256;
  if (isChosen && !isForced && !rank && most && most < longest && search.gainOf(trial) < 1.02) {
    gains.fill(search.gainOf(trial));
    isChosen = false;
  }
  if (!isChosen || !trial.lowered->canRun)
    return make_error<Refused>(unprofitable(plan, *trial.lowered, scalar, gains));
  if (Error error = verifyPlan(trial.lowered->plan))
    return error;
  proposal.steadyCycles = cycles[Odds::Even];
  proposal.source = std::move(plans->front());
  proposal.vector = std::move(trial);
  return Error::success();
}

} // namespace

ScalarCost::ScalarCost(Loop &loop, const Analyses &analyses)
    : pace(paceOf(loop, analyses.loops, analyses.evolution, analyses.target)), loop(&loop),
      evolution(&analyses.evolution) {
  for (Loop *child : loop)
    inner.emplace_back(*child, analyses);
}

double ScalarCost::cyclesFor(double length, Odds odds, unsigned innerLength) const {
  return pace[odds].cyclesFor(length) +
         length * (steadyCycles(odds, innerLength) - pace[odds].cycles());
}

double ScalarCost::steadyCycles(Odds odds, unsigned innerLength) const {
  double cycles = pace[odds].cycles();
  for (const ScalarCost &child : inner)
    cycles +=
        loopEntryCycles + child.cyclesFor(expectedIterations(*evolution, *child.loop, innerLength),
                                          odds, innerLength);
  return cycles;
}

double Proposal::cyclesFor(unsigned length, Odds odds, unsigned innerLength) const {
  return vectorize::cyclesFor(vector, scalar, length, odds, innerLength);
}

Proposal proposeFor(Loop &loop, const Analyses &analyses, const Request &request,
                    ArrayRef<const ScalarCost *> inner) {
  Proposal proposal{ScalarCost(loop, analyses)};
  for (auto [own, known] : zip(proposal.scalar.inner, inner))
    if (known->loop == own.loop)
      own = *known;
  if (Error error = propose(proposal, loop, analyses, request))
    proposal.verdict = verdictOf(std::move(error));
  return proposal;
}

} // namespace lanewise::vectorize
