#include "vectorize/loop/inductions.hpp"

#include "vectorize/pass_context.hpp"
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isKnownAhead(const SCEV *value, const Loop &loop, ScalarEvolution &evolution) {
  return SCEVExpander(evolution, "ahead")
      .isSafeToExpandAt(value, loop.getLoopPreheader()->getTerminator());
}

} // namespace

bool simplifyLoops(const PassContext &pass) {
  LoopInfo &loops = pass.get<LoopAnalysis>();
  DominatorTree &dominators = pass.get<DominatorTreeAnalysis>();
  ScalarEvolution &evolution = pass.get<ScalarEvolutionAnalysis>();
  bool isChanged = false;
  for (Loop *loop : to_vector(loops))
    isChanged |= simplifyLoop(loop, &dominators, &loops, &evolution,
                              &pass.get<AssumptionAnalysis>(), nullptr, false);
  for (Loop *loop : loops)
    isChanged |= formLCSSARecursively(*loop, dominators, &loops, &evolution);
  return isChanged;
}

const SCEV *stepOf(PHINode &phi, const Loop &loop, ScalarEvolution &evolution) {
  const auto *line = evolution.isSCEVable(phi.getType())
                         ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&phi))
                         : nullptr;
  if (!line || line->getLoop() != &loop || !line->isAffine())
    return nullptr;
  const SCEV *step = line->getStepRecurrence(evolution);
  return isKnownAhead(step, loop, evolution) ? step : nullptr;
}

Value *advanced(IRBuilderBase &ir, Value *start, Value *step, Value *iterations) {
  Value *way = ir.CreateMul(ir.CreateZExtOrTrunc(iterations, step->getType()), step);
  return start->getType()->isPointerTy() ? ir.CreatePtrAdd(start, way) : ir.CreateAdd(start, way);
}

const SCEV *lengthOf(const Loop &loop, ScalarEvolution &evolution) {
  if (!loop.isLoopSimplifyForm() || loop.getExitingBlock() != loop.getLoopLatch() ||
      !isa<BranchInst>(loop.getLoopLatch()->getTerminator()))
    return nullptr;
  const SCEV *last = evolution.getBackedgeTakenCount(&loop);
  if (isa<SCEVCouldNotCompute>(last) || last->getType()->getIntegerBitWidth() > 64 ||
      !isKnownAhead(last, loop, evolution))
    return nullptr;
  Type *wide = Type::getInt64Ty(evolution.getContext());
  return evolution.getAddExpr(evolution.getNoopOrZeroExtend(last, wide), evolution.getOne(wide));
}

void setLength(BasicBlock &preheader, BasicBlock &header, BasicBlock &latch, Value *iterations) {
  auto *branch = cast<BranchInst>(latch.getTerminator());
  IRBuilder<> ir(branch);
  PHINode *done = PHINode::Create(ir.getInt64Ty(), 2, "done", header.begin());
  Value *next = ir.CreateNUWAdd(done, ir.getInt64(1));
  done->addIncoming(ir.getInt64(0), &preheader);
  done->addIncoming(next, &latch);
  branch->setCondition(ir.CreateICmp(
      branch->getSuccessor(0) == &header ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ, next, iterations));
}

} // namespace lanewise::vectorize
