// Decides which loops to reshape. A loop that gets a second copy can no longer run inside the lanes
// of an outer loop, so in a nest only those are copied that should be vectorized themselves.
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/normalize/normalize.hpp"
#include "vectorize/normalize/reshapings.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool walksAcrossRows(const SourceLoop &source, ScalarEvolution &evolution) {
  constexpr unsigned maxStep = 64;
  const auto takesLongSteps = [&](const SCEV *part) {
    const auto *counter = dyn_cast<SCEVAddRecExpr>(part);
    if (!counter || counter->getLoop() != &source.loop)
      return false;
    const auto *step = dyn_cast<SCEVConstant>(counter->getOperand(1));
    return !step || step->getAPInt().abs().ugt(maxStep);
  };
  return any_of(source.body.accesses(), [&](Instruction *access) {
    return SCEVExprContains(evolution.getSCEV(getLoadStorePointerOperand(access)), takesLongSteps);
  });
}

/// Whether a float that is rounded in source order passes from one iteration to the next.
bool hasFloatChain(const Body &body) {
  const auto isStrict = [](const Use &use) {
    return roundsInOrder(*cast<Instruction>(use.getUser()));
  };
  return any_of(body.header()->phis(), [&](const PHINode &phi) {
    return phi.getType()->isFloatingPointTy() && body.feeds(&phi, isStrict) &&
           body.feeds(&phi, [&](const Use &use) { return use.getUser() == &phi; });
  });
}

bool isLeftToOuterLoop(const Loop &loop) {
  for (const Loop *outer = loop.getParentLoop(); outer; outer = outer->getParentLoop())
    if (Hints::of(*outer, {}).isRequested)
      return true;
  return false;
}

bool addStretch(const SourceLoop &source) {
  for (const bool promotes : {true, false}) {
    Stretch stretch(source);
    if (promotes && !promoteCells(stretch))
      continue;
    splitRange(stretch);
    forwardStores(stretch);
    reroll(stretch);
    if (!stretch.isWorthwhile() || (!source.loop.isOutermost() && hasFloatChain(stretch.body())))
      return false;
    stretch.commit();
    return true;
  }
  return false;
}

/// Rotating `for (i = 1; i + 1 < n; i++)` leaves i as the last value of a counter for i + 1, which
/// looks like a value that needs peeling.
void deriveLaggingCounters(Loop &loop, ScalarEvolution &evolution) {
  BasicBlock *header = loop.getHeader();
  for (PHINode &phi : make_early_inc_range(header->phis())) {
    auto *leader = dyn_cast<PHINode>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
    if (!leader || leader == &phi || leader->getParent() != header ||
        !evolution.isSCEVable(phi.getType()))
      continue;
    const auto *lag = dyn_cast<SCEVConstant>(
        evolution.getMinusSCEV(evolution.getSCEV(&phi), evolution.getSCEV(leader)));
    if (!lag)
      continue;
    IRBuilder<> ir(header, header->getFirstInsertionPt());
    evolution.forgetValue(&phi);
    phi.replaceAllUsesWith(phi.getType()->isPointerTy() ? ir.CreatePtrAdd(leader, lag->getValue())
                                                        : ir.CreateAdd(leader, lag->getValue()));
    phi.eraseFromParent();
  }
}

enum class Change : std::uint8_t { None, InPlace, Copied };

Change reshape(BasicBlock *header, Function &function, FunctionAnalysisManager &analyses) {
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  Loop &loop = *loops.getLoopFor(header);
  const Hints hints = Hints::of(loop, {});
  if (loop.isLoopSimplifyForm())
    deriveLaggingCounters(loop, evolution);
  const auto body = Body::of(loop, loops);
  if (!body || hints.isDisabled || hints.isVectorizedAlready)
    return Change::None;
  const SourceLoop source{loop, *body, analyses.getResult<AAManager>(function), dominators};
  if (!loop.isOutermost() && walksAcrossRows(source, evolution))
    return Change::None;
  constexpr unsigned minIterations = 24;
  const unsigned most = evolution.getSmallConstantMaxTripCount(&loop);

  // Unrolling has left fixed addresses in the loop.
  for (Instruction *access : body->accesses()) {
    bool isHoisted = false;
    loop.makeLoopInvariant(getLoadStorePointerOperand(access), isHoisted, nullptr, nullptr,
                           &evolution);
  }
  const bool isForwarded = forwardStores(source);
  if ((most == 0 || most >= minIterations) && !isLeftToOuterLoop(loop)) {
    formLCSSA(loop, dominators, &loops, &evolution);
    if (addStretch(source))
      return Change::Copied;
  }
  return isForwarded ? Change::InPlace : Change::None;
}

/// A test that keeps its outcome for a stretch is invariant in the copy, and can be unswitched.
void tidy(Function &function, FunctionAnalysisManager &analyses) {
  FunctionPassManager passes;
  passes.addPass(EarlyCSEPass());
  passes.addPass(SimplifyCFGPass());
  passes.addPass(ADCEPass());
  passes.addPass(createFunctionToLoopPassAdaptor(SimpleLoopUnswitchPass(/*NonTrivial=*/true)));
  passes.run(function, analyses);
}

} // namespace

PreservedAnalyses reshapeLoops(const PassContext &pass) {
  if (pass.get<LoopAnalysis>().empty())
    return PreservedAnalyses::all();
  pass.analyses.invalidate(pass.function, LoopSimplifyPass().run(pass.function, pass.analyses));
  SmallVector<BasicBlock *> headers;
  for (const Loop *loop : pass.get<LoopAnalysis>().getLoopsInPreorder())
    if (loop->isInnermost())
      headers.push_back(loop->getHeader());

  // Each change has the function analyzed anew.
  constexpr unsigned maxChanges = 64;
  unsigned changes = 0;
  bool hasCopies = false;
  for (BasicBlock *header : headers) {
    const Change change =
        changes < maxChanges ? reshape(header, pass.function, pass.analyses) : Change::None;
    if (change == Change::None)
      continue;
    ++changes;
    hasCopies |= change == Change::Copied;
    pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
  }
  if (hasCopies)
    tidy(pass.function, pass.analyses);
  return changes ? PreservedAnalyses::none() : PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace lanewise::vectorize
