// Each loop of a nest gets a proposal, and the cheapest way to cover the nest wins: a loop is
// either vectorized whole, or stays scalar around whatever is best for the loops inside it.
//
// All winners are planned, and their live-ins computed, while the analyses are valid. Only then
// does the control flow change, so the time does not grow with the square of the number of loops.
#include "vectorize/loop/loop_vectorizer.hpp"

#include "vectorize/analysis/import.hpp"
#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/block/slp/trial.hpp"
#include "vectorize/loop/alternatives.hpp"
#include "vectorize/loop/first_look.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/loop_cycles.hpp"
#include "vectorize/loop/planner.hpp"
#include "vectorize/loop/reshape/stretch.hpp"
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/loop/short_nests.hpp"
#include "vectorize/loop/splice.hpp"
#include "vectorize/loop/transform/usual_ranges.hpp"
#include "vectorize/plan/emitter.hpp"
#include "vectorize/plan/printer.hpp"
#include "vectorize/report/shortfall.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <cmath>
#include <map>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// What an outer loop must gain. The model knows nothing of caches, which favour the inner loop.
constexpr double margin = 1.18;

unsigned heightOf(const Loop &loop) {
  unsigned height = 0;
  for (const Loop *inner : loop)
    height = std::max(height, heightOf(*inner));
  return height + 1;
}

size_t phisAround(const Loop &loop) {
  SmallVector<BasicBlock *> blocks{loop.getHeader()};
  loop.getExitBlocks(blocks);
  size_t count = 0;
  for (const BasicBlock *block : blocks)
    count += range_size(block->phis());
  return count;
}

std::string theLoop(const Loop &loop, StringRef relation) {
  const unsigned line = loop.getStartLoc() ? loop.getStartLoc().getLine() : 0;
  return ("the " + relation + " loop" + (line ? " on line " + Twine(line) : Twine())).str();
}

/// One pass over a function's loops.
class Round {
public:
  Round(const PassContext &pass, bool assumeUnitStrides)
      : analyses_(Analyses::of(pass)), assumeUnitStrides_(assumeUnitStrides) {
    AssumptionCache &assumptions = pass.get<AssumptionAnalysis>();
    for (Loop *loop : SmallVector<Loop *>(analyses_.loops.begin(), analyses_.loops.end()))
      simplifyLoop(loop, &analyses_.dominators, &analyses_.loops, &analyses_.evolution,
                   &assumptions, nullptr, false);
    for (Loop *loop : analyses_.loops)
      formLCSSARecursively(*loop, analyses_.dominators, &analyses_.loops, &analyses_.evolution);
  }

  LoopInfo &loops() const { return analyses_.loops; }

  /// Makes the best choices for the loop and those in it.
  void choose(Loop &loop) {
    for (Loop *child : loop)
      choose(*child);
    Choice &choice = choices_[&loop];
    const auto parts = loop.getLoopsInPreorder();
    choice.verdict = budgetVerdictOn(loop);
    if (choice.verdict) {
      choice.scalar.pace = paceOf(loop, analyses_.loops, analyses_.evolution, analyses_.target);
      return;
    }
    propose(loop);
    const auto inners = filter_to_vector(drop_begin(parts),
                                         [&](const Loop *inner) { return choices_[inner].wins; });
    if (any_of(inners, [&](const Loop *inner) { return choices_[inner].isRequested; }))
      return;

    const auto gainsOnRows = [&] {
      constexpr unsigned fewColumns = 12;
      return std::min(gainOf(loop, usualLength) / (inners.empty() ? 1 : margin),
                      margin * gainOf(loop, fewColumns)) > 1;
    };
    if (!choice.verdict && (choice.isRequested || loop.isInnermost() ||
                            (analyses_.options.width && inners.empty()) || gainsOnRows())) {
      choice.wins = true;
      vectorLoops_ += inners.empty() ? 1 : 0;
      for (const Loop *inner : inners)
        choices_[inner].wins = false;
      return;
    }
    // Sums of rows that turn out short may still go through the lanes of this loop.
    constexpr double shortMargin = 1.3;
    const auto storesInRow = [&](const Recipe *access) {
      return access->is(Op::Store) && access->parent() != choice.source->body;
    };
    if (choice.verdict || any_of(make_first_range(choice.source->accesses), storesInRow) ||
        gainOf(loop, shortLength) < shortMargin)
      return;
    for (choice.innerLimit = shortLength + 1;
         choice.innerLimit < usualLength / 2 && gainOf(loop, 2 * choice.innerLimit) > margin;)
      choice.innerLimit *= 2;
    ++choice.innerLimit;
    propose(loop);
    choice.wins = !choice.verdict;
  }

  /// For one run of the loop as it is chosen, when innermost loops of unknown length have this one.
  double cyclesOf(const Loop &loop, unsigned innerLength) const {
    const Choice &choice = choices_.at(&loop);
    return choice.wins && (!choice.innerLimit || innerLength < choice.innerLimit)
               ? vectorCyclesOf(loop, innerLength)
               : scalarCyclesOf(loop, innerLength);
  }

  /// The same for one version of a nest, as it competes with the others.
  double bidOf(const Loop &nest) const {
    const bool wasOuter = isWinner(&nest) && getBooleanLoopAttribute(&nest, unrolledInsideTag);
    return cyclesOf(nest, usualLength) * (wasOuter ? margin : 1) + lineCyclesOf(nest);
  }

  double lineCyclesOf(const Loop &loop) const {
    // A line from the second cache, with its share of misses there and in the TLB.
    constexpr double perLine = 4;
    constexpr unsigned mostInLine = 16;
    double cycles = perLine * getIntLoopAttribute(&loop, farAccessesTag);
    for (const Loop *inner : loop)
      cycles += lineCyclesOf(*inner);
    // The lanes of an outer loop share their lines.
    const unsigned lanes = isWinner(&loop) && !loop.isInnermost()
                               ? choices_.at(&loop).vector.lowered->candidate.stages.front().lanes()
                               : 1;
    return cycles * expectedIterations(analyses_.evolution, loop) / std::min(lanes, mostInLine);
  }

  void drop(const Loop &loop) {
    for (const Loop *part : loop.getLoopsInPreorder())
      choices_.erase(part);
  }

  bool runs(const Loop &loop) const { return choices_.contains(&loop); }
  LoopRemark remarkOn(const Loop &loop) const;

  /// Returns the headers of the scalar loops that run when a stride is not one, or a factor is
  /// wide.
  SmallVector<BasicBlock *> transform() {
    const SmallVector<Loop *> winners = prepareWinners();
    keepScalarNests(map_to_vector(winners,
                                  [&](const Loop *loop) -> const Lowered * {
                                    return choices_[loop].vector.lowered.get();
                                  }),
                    analyses_);
    // The SLP vectorizer is to find the body whose price has won.
    for (Loop *loop : analyses_.loops.getLoopsInPreorder())
      if (runs(*loop) && !isWinner(loop) && choices_[loop].scalar.isPacked &&
          hasUnrollTransformation(loop) == TM_Unspecified) {
        loop->setLoopAlreadyUnrolled();
        addStringMetadataToLoop(loop, packedTag.str().c_str(), 1);
      }
    SmallVector<BasicBlock *> strided;
    for (Loop *loop : reverse(winners)) {
      const Lowered &lowered = *choices_[loop].vector.lowered;
      const bool assumesStride = is_contained(lowered.techniques(), unitStrideGuard) ||
                                 is_contained(lowered.techniques(), factorGuard);
      const auto length =
          lowered.source.iterations ? constantOf(lowered.source.iterations) : std::nullopt;
      const bool isOneStep = loop->isInnermost() && lowered.source.mayFinish &&
                             length == lowered.candidate.stages.front().lanes();
      lookFirst(lowered.source);
      splice(lowered);
      // Unless the vector code is a single step, unrolling would only copy it.
      for (Loop *outer = loop->getParentLoop(); outer && !isOneStep; outer = outer->getParentLoop())
        if (hasUnrollTransformation(outer) == TM_Unspecified)
          outer->setLoopAlreadyUnrolled();
      if (assumesStride)
        strided.push_back(loop->getHeader());
      else if (!choices_[loop].innerLimit)
        for (Loop *scalar : loop->getLoopsInPreorder())
          finish(*scalar);
    }
    return strided;
  }

private:
  struct Choice : Proposal {
    bool wins = false;
    /// As in `Request`. The loops in it then keep their own choices, for longer rows.
    unsigned innerLimit = 0;
  };

  std::optional<Verdict> budgetVerdictOn(const Loop &loop) const {
    constexpr unsigned maxHeight = 4;
    if (heightOf(loop) > maxHeight)
      return Verdict{Refusal::Budget,
                     "it is over the budget of " + std::to_string(maxHeight) + " levels of loops",
                     ""};
    // LLVM's later passes take time with the square of the loops in a function.
    constexpr unsigned maxLoops = 256;
    if (vectorLoops_ >= maxLoops)
      return Verdict{Refusal::Budget,
                     "its function is over the budget of " + std::to_string(maxLoops) +
                         " vectorized loops",
                     "move some loops to another function, marked noinline"};
    return std::nullopt;
  }

  /// Marks a loop that runs what the vector code leaves.
  void finish(Loop &scalar) const {
    scalar.setLoopID(finishedLoopTag(scalar.getHeader()->getContext()));
    if (runs(scalar) && choices_.at(&scalar).scalar.isPacked)
      addStringMetadataToLoop(&scalar, packedTag.str().c_str(), 1);
  }

  void propose(Loop &loop) {
    Choice &choice = choices_[&loop];
    const auto inner = map_to_vector(
        loop, [&](const Loop *child) -> const ScalarCost * { return &choices_[child].scalar; });
    static_cast<Proposal &>(choice) =
        proposeFor(loop, analyses_, {assumeUnitStrides_, choice.innerLimit}, inner);
  }

  double vectorCyclesOf(const Loop &loop, unsigned innerLength) const {
    const double length = expectedIterations(analyses_.evolution, loop, innerLength);
    return meanOf(
        [&](Odds odds) { return choices_.at(&loop).cyclesFor(length, odds, innerLength); });
  }

  /// Around the best for the loops in it.
  double scalarCyclesOf(const Loop &loop, unsigned innerLength) const {
    const double length = expectedIterations(analyses_.evolution, loop, innerLength);
    double cycles = loopEntryCycles + meanOf([&](Odds odds) {
                      return choices_.at(&loop).scalar.pace[odds].cyclesFor(length);
                    });
    for (const Loop *inner : loop)
      cycles += runs(*inner) ? length * cyclesOf(*inner, innerLength) : 0;
    return cycles;
  }

  double gainOf(const Loop &loop, unsigned innerLength) const {
    return scalarCyclesOf(loop, innerLength) / vectorCyclesOf(loop, innerLength);
  }

  /// Computes the winners' live-ins, and lists them with the later and inner ones first. A later
  /// loop's live-in may be computed from a value inside an earlier loop. That gives the earlier one
  /// a new result, and it must be planned again.
  SmallVector<Loop *> prepareWinners() {
    SmallVector<Loop *> winners = filter_to_vector(
        analyses_.loops.getLoopsInPreorder(), [&](const Loop *loop) { return isWinner(loop); });
    const auto depthOf = [&](const Loop *loop) {
      return analyses_.dominators.getNode(loop->getHeader())->getLevel();
    };
    sort(winners, [&](const Loop *a, const Loop *b) { return depthOf(a) > depthOf(b); });
    const auto phis = map_to_vector(winners, [](const Loop *loop) { return phisAround(*loop); });
    SCEVExpander expander(analyses_.evolution, "guard");
    for (auto [loop, count] : zip_equal(winners, phis)) {
      if (phisAround(*loop) != count)
        propose(*loop);
      if (const LoopPlan *source = choices_[loop].source.get(); source && source->stretch)
        source->stretch->commit(expander);
      if (Lowered *lowered = choices_[loop].vector.lowered.get())
        expandLiveIns(lowered->plan, expander, loop->getLoopPreheader()->getTerminator());
    }
    erase_if(winners, [&](const Loop *loop) { return !choices_[loop].vector.lowered; });
    return winners;
  }

  bool isWinner(const Loop *loop) const { return runs(*loop) && choices_.at(loop).wins; }
  Verdict verdictOn(const Loop &loop) const;

  Analyses analyses_;
  bool assumeUnitStrides_;
  std::map<const Loop *, Choice> choices_;
  size_t vectorLoops_ = 0;
};

Verdict Round::verdictOn(const Loop &loop) const {
  const auto isVectorized = [&](const Loop *winner) {
    return shortfallOf(*choices_.at(winner).vector.lowered).refusal == Refusal::None;
  };
  const auto &own = choices_.at(&loop).verdict;
  for (const Loop *outer = loop.getParentLoop(); outer; outer = outer->getParentLoop())
    if (isWinner(outer) && !choices_.at(outer).innerLimit)
      return {Refusal::OtherLoopChosen,
              "it runs for all lanes of " + theLoop(*outer, "outer") +
                  (isVectorized(outer) ? ", which is vectorized" : ""),
              ""};
  for (const Loop *inner : loop.getLoopsInPreorder())
    if (isWinner(inner) && isVectorized(inner))
      return {Refusal::OtherLoopChosen, theLoop(*inner, "inner") + " is vectorized instead", ""};
  return own.value_or(
      Verdict{Refusal::OtherLoopChosen, "the code for the loops in it is faster", ""});
}

LoopRemark Round::remarkOn(const Loop &loop) const {
  LoopRemark remark;
  remark.function = loop.getHeader()->getParent()->getName();
  remark.header = loop.getHeader()->getName();
  if (const DebugLoc start = loop.getStartLoc()) {
    remark.file = start->getFilename();
    remark.line = start.getLine();
    remark.column = start.getCol();
  }
  const Proposal &proposal = choices_.at(&loop);
  remark.plan = proposal.plan;
  remark.planGraph = proposal.planGraph;
  if (proposal.scalar.loop)
    remark.scalarCycles = proposal.scalar.steadyCycles(Odds::Even, usualLength);
  remark.cycles = isWinner(&loop) ? proposal.steadyCycles
                                  : scalarCyclesOf(loop, usualLength) /
                                        expectedIterations(analyses_.evolution, loop);
  if (!isWinner(&loop)) {
    Verdict verdict = verdictOn(loop);
    remark.refusal = verdict.refusal;
    remark.reason = std::move(verdict.reason);
    remark.hint = std::move(verdict.hint);
    return remark;
  }
  const Lowered &lowered = *proposal.vector.lowered;
  remark.width = lowered.candidate.stages.front().width;
  remark.interleave = lowered.candidate.stages.front().parts;
  for (const std::string &technique :
       concat<const std::string>(techniquesOf(loop), lowered.techniques()))
    if (!is_contained(remark.techniques, technique))
      remark.techniques.push_back(technique);
  Verdict shortfall = shortfallOf(lowered);
  remark.refusal = shortfall.refusal;
  remark.reason = std::move(shortfall.reason);
  remark.hint = std::move(shortfall.hint);
  if (analyses_.options.describePlans)
    remark.plan += "\nlowered:\n" + printPlan(lowered.plan);
  return remark;
}

} // namespace

PreservedAnalyses vectorizeLoops(const PassContext &pass) {
  SmallVector<BasicBlock *> strided;
  if (pass.get<LoopAnalysis>().empty())
    return PreservedAnalyses::all();
  {
    Round round(pass, /*assumeUnitStrides=*/true);
    // In the order of the code, so that it is the last loops that are over the budget.
    for (Loop *loop : reverse(round.loops()))
      round.choose(*loop);
    for (const Loop *loser :
         settleAlternatives(pass, [&](const Loop &loop) { return round.bidOf(loop); }))
      round.drop(*loser);
    for (const Loop *loop : round.loops().getLoopsInPreorder())
      if (round.runs(*loop) && !getBooleanLoopAttribute(loop, unreportedTag))
        pass.remarks.loops.push_back(round.remarkOn(*loop));
    strided = round.transform();
  }
  // Other strides may still gain from gathers.
  if (!strided.empty()) {
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
    Round round(pass, /*assumeUnitStrides=*/false);
    for (BasicBlock *header : strided)
      round.choose(*round.loops().getLoopFor(header));
    round.transform();
  }
  removeUnreachableBlocks(pass.function);
  return PreservedAnalyses::none();
}

} // namespace lanewise::vectorize
