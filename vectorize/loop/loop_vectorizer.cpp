// Each loop of a nest gets a proposal, and the cheapest way to cover the nest wins: a loop is
// either vectorized whole, or stays scalar around whatever is best for the loops inside it.
//
// All winners are planned, and their live-ins computed, while the analyses are valid. Only then
// does the control flow change, so the time does not grow with the square of the number of loops.
#include "vectorize/loop/loop_vectorizer.hpp"

#include "vectorize/analysis/import.hpp"
#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/planner.hpp"
#include "vectorize/loop/splice.hpp"
#include "vectorize/plan/emitter.hpp"
#include "vectorize/plan/printer.hpp"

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
  Round(Function &function, FunctionAnalysisManager &manager, const TargetDescription &target,
        const LoopOptions &options, bool assumeUnitStrides)
      : analyses_(Analyses::of(function, manager, target, options)),
        assumeUnitStrides_(assumeUnitStrides) {
    AssumptionCache &assumptions = manager.getResult<AssumptionAnalysis>(function);
    for (Loop *loop : SmallVector<Loop *>(analyses_.loops.begin(), analyses_.loops.end()))
      simplifyLoop(loop, &analyses_.dominators, &analyses_.loops, &analyses_.evolution,
                   &assumptions, nullptr, false);
    for (Loop *loop : analyses_.loops)
      formLCSSARecursively(*loop, analyses_.dominators, &analyses_.loops, &analyses_.evolution);
  }

  LoopInfo &loops() const { return analyses_.loops; }

  /// Returns the cycles that the loop takes, with the best choices for it and the loops inside.
  double choose(Loop &loop) {
    const size_t firstInner = winners_.size();
    double inner = 0;
    for (Loop *child : loop)
      inner += choose(*child);
    Proposal &proposal = proposals_[&loop];
    constexpr unsigned maxHeight = 4;
    if (any_of(loop.getLoopsInPreorder(), [](const Loop *part) { return isScaffold(*part); }))
      proposal.verdict = {Refusal::ControlFlow, "a loop inside it is split into ranges",
                          "a pragma on this loop would keep that one whole"};
    else if (heightOf(loop) <= maxHeight)
      proposal = proposeFor(loop, analyses_, assumeUnitStrides_);
    else
      proposal.verdict = {Refusal::Budget,
                          "it is over the budget of " + std::to_string(maxHeight) +
                              " levels of loops",
                          "nothing, if a loop inside it is vectorized"};

    const double asScalar =
        expectedIterations(analyses_.evolution, loop) * (proposal.scalarCycles + inner);
    const auto inners = ArrayRef(winners_).drop_front(firstInner);
    const bool innerIsRequested =
        any_of(inners, [&](Loop *winner) { return proposals_[winner].isRequested; });
    // The model knows nothing of caches, which favour the inner loop.
    constexpr double margin = 0.85;
    const bool wins =
        proposal.isRequested || inners.empty() || proposal.vectorCycles < margin * asScalar;
    if (proposal.verdict || innerIsRequested || !wins)
      return asScalar;
    winners_.resize(firstInner);
    winners_.push_back(&loop);
    return proposal.vectorCycles;
  }

  LoopRemark remarkOn(const Loop &loop) const;

  /// Returns the headers of the scalar loops that run when a stride is not one.
  SmallVector<BasicBlock *> transform() {
    expandAllLiveIns();
    SmallVector<BasicBlock *> strided;
    for (Loop *loop : winners_) {
      const Lowered &lowered = *proposals_[loop].lowered;
      const bool assumesStride = is_contained(lowered.techniques(), unitStrideGuard);
      splice(lowered);
      // Unrolling would only copy the vector code.
      for (Loop *outer = loop->getParentLoop(); outer; outer = outer->getParentLoop())
        if (hasUnrollTransformation(outer) == TM_Unspecified)
          outer->setLoopAlreadyUnrolled();
      if (assumesStride)
        strided.push_back(loop->getHeader());
      else
        for (Loop *scalar : loop->getLoopsInPreorder())
          scalar->setLoopID(finishedLoopTag(loop->getHeader()->getContext()));
    }
    return strided;
  }

private:
  /// A later loop's live-in may be computed from a value inside an earlier loop. That gives the
  /// earlier one a new result, and it must be planned again.
  void expandAllLiveIns() {
    DominatorTree &tree = analyses_.dominators;
    const auto depthOf = [&](const Loop *loop) {
      return tree.getNode(loop->getHeader())->getLevel();
    };
    sort(winners_, [&](const Loop *a, const Loop *b) { return depthOf(a) > depthOf(b); });
    const auto phis = map_to_vector(winners_, [](const Loop *loop) { return phisAround(*loop); });
    SCEVExpander expander(analyses_.evolution, "guard");
    for (auto [loop, count] : zip_equal(winners_, phis)) {
      Proposal &proposal = proposals_[loop];
      if (phisAround(*loop) != count)
        proposal = proposeFor(*loop, analyses_, assumeUnitStrides_);
      if (proposal.lowered)
        expandLiveIns(proposal.lowered->plan, expander, loop->getLoopPreheader()->getTerminator());
    }
    erase_if(winners_, [&](Loop *loop) { return !proposals_[loop].lowered; });
  }

  bool isWinner(const Loop *loop) const { return is_contained(winners_, loop); }
  Verdict verdictOn(const Loop &loop) const;

  Analyses analyses_;
  bool assumeUnitStrides_;
  std::map<const Loop *, Proposal> proposals_;
  std::vector<Loop *> winners_;
};

Verdict Round::verdictOn(const Loop &loop) const {
  const std::string hint = "nothing; a pragma on this loop would choose it instead";
  for (const Loop *outer = loop.getParentLoop(); outer; outer = outer->getParentLoop())
    if (isWinner(outer))
      return {Refusal::OtherLoopChosen,
              "it runs for all lanes of " + theLoop(*outer, "outer") + ", which is vectorized",
              hint};
  for (const Loop *inner : loop.getLoopsInPreorder())
    if (isWinner(inner))
      return {Refusal::OtherLoopChosen, theLoop(*inner, "inner") + " is vectorized instead", hint};
  return *proposals_.at(&loop).verdict;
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
  const Proposal &proposal = proposals_.at(&loop);
  remark.plan = proposal.plan;
  remark.planGraph = proposal.planGraph;
  if (!isWinner(&loop)) {
    Verdict verdict = verdictOn(loop);
    remark.refusal = verdict.refusal;
    remark.reason = std::move(verdict.reason);
    remark.hint = std::move(verdict.hint);
    return remark;
  }
  const Lowered &lowered = *proposal.lowered;
  remark.width = lowered.candidate.stages.front().width;
  remark.interleave = lowered.candidate.stages.front().parts;
  for (const std::string &technique :
       concat<const std::string>(techniquesOf(loop), lowered.techniques()))
    if (!is_contained(remark.techniques, technique))
      remark.techniques.push_back(technique);
  if (analyses_.options.describePlans)
    remark.plan += "\nlowered:\n" + printPlan(lowered.plan);
  return remark;
}

} // namespace

PreservedAnalyses vectorizeLoops(const PassContext &pass) {
  if (pass.get<LoopAnalysis>().empty())
    return PreservedAnalyses::all();
  SmallVector<BasicBlock *> strided;
  {
    Round round(pass.function, pass.analyses, pass.setup.target, pass.setup.options,
                /*assumeUnitStrides=*/true);
    for (Loop *loop : round.loops())
      round.choose(*loop);
    for (const Loop *loop : round.loops().getLoopsInPreorder())
      if (!isScaffold(*loop) && !getBooleanLoopAttribute(loop, unreportedTag))
        pass.remarks.loops.push_back(round.remarkOn(*loop));
    strided = round.transform();
  }
  // Other strides may still gain from gathers.
  if (!strided.empty()) {
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
    Round round(pass.function, pass.analyses, pass.setup.target, pass.setup.options,
                /*assumeUnitStrides=*/false);
    for (BasicBlock *header : strided)
      round.choose(*round.loops().getLoopFor(header));
    round.transform();
  }
  removeUnreachableBlocks(pass.function);
  return PreservedAnalyses::none();
}

} // namespace lanewise::vectorize
