//     for i, for j:                         if ((m - 1) * n + n - 1 < size)
//       if (j * n + i >= size) fail();        for i, for j: sum += a[j * n + i];
//       sum += a[j * n + i];                else
//                                             the nest as it was
//
// A check is an exit from the whole nest that compares an index with a fixed bound. If no index in
// the range that the counters allow would leave, the check does nothing. The vectorizer counts such
// exits itself in a lone loop, so that gets a copy only for a chosen index, as in an argmin.
#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/normalize/index_ranges.hpp"
#include "vectorize/normalize/normalize.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The nest goes on while `index stays bound`.
struct Check {
  Value *index;
  CmpInst::Predicate stays;
  Value *bound;
  bool exitsWhen;
};

class Hoister {
public:
  Hoister(Loop &nest, Function &function, FunctionAnalysisManager &analyses)
      : nest_(nest), loops_(analyses.getResult<LoopAnalysis>(function)),
        dominators_(analyses.getResult<DominatorTreeAnalysis>(function)),
        evolution_(analyses.getResult<ScalarEvolutionAnalysis>(function)),
        ranges_(nest, evolution_) {}

  bool run() {
    findChecks();
    if (isWorthwhile_)
      hoist();
    return isWorthwhile_;
  }

private:
  void findChecks() {
    SmallVector<BasicBlock *> exiting;
    nest_.getExitingBlocks(exiting);
    for (BasicBlock *block : exiting)
      if (auto *branch = dyn_cast<BranchInst>(block->getTerminator());
          branch && block != nest_.getLoopLatch())
        consider(branch->getCondition(), !nest_.contains(branch->getSuccessor(0)),
                 loops_.getLoopFor(block) != &nest_);
  }

  void hoist() {
    for (const Check &check : make_second_range(checks_))
      ranges_.require(check.index, check.stays, check.bound);
    formLCSSARecursively(nest_, dominators_, &loops_, &evolution_);
    runCopyUnless(ranges_.guard());
    for (const auto &[test, check] : checks_)
      test->replaceAllUsesWith(ConstantInt::getBool(test->getContext(), !check.exitsWhen));
    for (Loop *loop : nest_.getLoopsInPreorder())
      addTechnique(*loop, "bounds guard");
  }

  void consider(Value *condition, bool exitsWhen, bool isInner) {
    if (const auto parts = splitExitCondition(condition, exitsWhen)) {
      consider(parts->first, exitsWhen, isInner);
      consider(parts->second, exitsWhen, isInner);
      return;
    }
    auto *test = dyn_cast<ICmpInst>(condition);
    if (!test || !nest_.contains(test))
      return;
    Check check{test->getOperand(0), exitsWhen ? test->getInversePredicate() : test->getPredicate(),
                test->getOperand(1), exitsWhen};
    if (nest_.isLoopInvariant(check.index))
      check = {check.bound, CmpInst::getSwappedPredicate(check.stays), check.index, exitsWhen};
    if (check.stays == CmpInst::ICMP_EQ || !nest_.isLoopInvariant(check.bound) ||
        !ranges_.isKnown(check.index))
      return;
    checks_.insert({test, check});
    isWorthwhile_ |= isInner || isa<SCEVUnknown>(evolution_.getSCEV(check.index));
  }

  void runCopyUnless(Value *guard) {
    BasicBlock *fork = nest_.getLoopPreheader();
    BasicBlock *entry = SplitBlock(fork, fork->getTerminator(), &dominators_, &loops_);
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> blocks;
    const Loop *copy = cloneLoopWithPreheader(entry, fork, &nest_, copies, ".checked", &loops_,
                                              &dominators_, blocks);
    remapInstructionsInBlocks(blocks, copies);
    ReplaceInstWithInst(fork->getTerminator(),
                        BranchInst::Create(entry, copy->getLoopPreheader(), guard));
    SmallVector<Loop::Edge> exits;
    nest_.getExitEdges(exits);
    for (const auto &[from, to] : exits)
      for (PHINode &result : to->phis()) {
        Value *value = result.getIncomingValueForBlock(from);
        Value *copied = copies.lookup(value);
        result.addIncoming(copied ? copied : value, cast<BasicBlock>(copies[from]));
      }
  }

  Loop &nest_;
  LoopInfo &loops_;
  DominatorTree &dominators_;
  ScalarEvolution &evolution_;
  IndexRanges ranges_;
  SmallMapVector<ICmpInst *, Check, 4> checks_;
  bool isWorthwhile_ = false;
};

bool mayHaveChecks(const Loop &nest) {
  constexpr size_t maxInstructions = 400;
  return instructionsIn(nest) <= maxInstructions && !nest.getExitingBlock() && nest.isSafeToClone();
}

} // namespace

PreservedAnalyses hoistBoundsChecks(const PassContext &pass) {
  SmallVector<BasicBlock *> headers;
  for (const Loop *nest : pass.get<LoopAnalysis>())
    if (nest->getLoopPreheader() && nest->getLoopLatch() && mayHaveChecks(*nest))
      headers.push_back(nest->getHeader());

  // Each change has the function analyzed anew.
  constexpr unsigned maxChanges = 16;
  unsigned changes = 0;
  for (const BasicBlock *header : headers) {
    Loop &nest = *pass.get<LoopAnalysis>().getLoopFor(header);
    if (!Hoister(nest, pass.function, pass.analyses).run())
      continue;
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
    if (++changes == maxChanges)
      break;
  }
  if (changes == 0)
    return PreservedAnalyses::all();
  SimplifyCFGPass().run(pass.function, pass.analyses);
  return PreservedAnalyses::none();
}

} // namespace lanewise::vectorize
