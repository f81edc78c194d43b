// Once a row is a few vector instructions, counting the rows and stepping their pointers is as much
// work again. So a short loop of packed rows is unrolled, and four rows share a pointer, since an
// address can scale the pitch:
//
//     b = a + pitch;  c = b + pitch;  d = c + pitch;  e = d + pitch;
//     =>   a + pitch,  a + 2 * pitch,  a + 3 * pitch,  e = a + 4 * pitch
//
// The rows' vectors are added in pairs, so that each does not wait for all those before it. The new
// sums have no wrap flags, so they equal the old ones.
#include "vectorize/block/slp/slp_vectorizer.hpp"
#include "vectorize/block/slp/trial.hpp"
#include "vectorize/unroll/unroll.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool makesVector(const Instruction &instruction) { return instruction.getType()->isVectorTy(); }

bool unrollWhole(Loop &loop, const PassContext &pass) {
  constexpr unsigned maxRows = 16;
  constexpr size_t maxInstructions = 320;
  const BasicBlock &body = *loop.getHeader();

  if (loop.getNumBlocks() != 1 || !getBooleanLoopAttribute(&loop, packedTag) ||
      none_of(body, makesVector))
    return false;
  ScalarEvolution &evolution = pass.get<ScalarEvolutionAnalysis>();
  const unsigned rows = evolution.getSmallConstantTripCount(&loop);
  if (rows == 0 || rows > maxRows || rows * body.size() > maxInstructions || !loop.isSafeToClone())
    return false;
  LoopInfo &loops = pass.get<LoopAnalysis>();
  DominatorTree &dominators = pass.get<DominatorTreeAnalysis>();
  AssumptionCache &assumptions = pass.get<AssumptionAnalysis>();
  simplifyLoop(&loop, &dominators, &loops, &evolution, &assumptions, nullptr, false);
  formLCSSARecursively(*loop.getOutermostLoop(), dominators, &loops, &evolution);
  UnrollLoopOptions options{};
  options.Count = rows;
  OptimizationRemarkEmitter &remarks = pass.get<OptimizationRemarkEmitterAnalysis>();
  UnrollLoop(&loop, options, &loops, &evolution, &dominators, &assumptions,
             &pass.get<TargetIRAnalysis>(), &remarks, /*PreserveLCSSA=*/true);
  return true;
}

/// The next addition of a chain, in which each has the one before it for an operand.
Instruction *nextInChain(Instruction &sum) {
  auto *next = sum.hasOneUse() ? cast<Instruction>(sum.user_back()) : nullptr;
  return next && next->getOpcode() == Instruction::Add && next->getParent() == sum.getParent()
             ? next
             : nullptr;
}

void balance(ArrayRef<Instruction *> chain) {
  // What a loop carries joins last.
  Value *start = chain.front()->getOperand(isa<PHINode>(chain.front()->getOperand(1)) ? 1 : 0);
  SmallVector<Value *, 8> sums;
  IRBuilder<> ir(chain.front());
  const auto joinLastTwo = [&] {
    Value *later = sums.pop_back_val();
    sums.back() = ir.CreateAdd(sums.back(), later);
  };
  const Value *previous = start;
  for (auto [index, step] : enumerate(chain)) {
    ir.SetInsertPoint(step);
    sums.push_back(step->getOperand(step->getOperand(0) == previous ? 1 : 0));
    for (int joins = countr_one(index); joins > 0; --joins)
      joinLastTwo();
    previous = step;
  }
  sums.insert(sums.begin(), start);
  while (sums.size() > 1)
    joinLastTwo();
  chain.back()->replaceAllUsesWith(sums.front());
  for (Instruction *step : reverse(chain))
    step->eraseFromParent();
}

bool balanceSums(BasicBlock &block) {
  constexpr size_t longChain = 4;
  SmallPtrSet<const Instruction *, 16> taken;
  std::vector<SmallVector<Instruction *, 8>> chains;
  for (Instruction &first : block) {
    if (first.getOpcode() != Instruction::Add || !makesVector(first))
      continue;
    SmallVector<Instruction *, 8> chain;
    for (Instruction *step = &first; step && taken.insert(step).second; step = nextInChain(*step))
      chain.push_back(step);
    if (chain.size() >= longChain)
      chains.push_back(std::move(chain));
  }
  for_each(chains, balance);
  return !chains.empty();
}

bool sharePointers(BasicBlock &block) {
  /// A pointer that is `steps` pitches past `anchor`.
  struct Row {
    Value *anchor;
    Value *pitch;
    unsigned steps;
  };
  constexpr unsigned rowsPerAnchor = 4;
  DenseMap<const Value *, Row> rows;
  DenseMap<std::pair<const Value *, unsigned>, Value *> multiples;
  bool isChanged = false;
  for (Instruction &instruction : block) {
    auto *step = dyn_cast<GetElementPtrInst>(&instruction);
    if (!step || step->getNumIndices() != 1 || !step->getSourceElementType()->isIntegerTy(8) ||
        !step->getOperand(1)->getType()->isIntegerTy(64) || isa<Constant>(step->getOperand(1)))
      continue;
    Row row{step->getPointerOperand(), step->getOperand(1), 1};
    if (const Row last = rows.lookup(row.anchor);
        last.pitch == row.pitch && last.steps < rowsPerAnchor) {
      row = {last.anchor, row.pitch, last.steps + 1};
      Value *&offset = multiples[{row.pitch, row.steps}];
      if (IRBuilder<> ir(step); !offset)
        offset = ir.CreateMul(row.pitch, ir.getInt64(row.steps));
      step->setOperand(0, row.anchor);
      step->setOperand(1, offset);
      step->setNoWrapFlags(GEPNoWrapFlags::none());
      isChanged = true;
    }
    rows[step] = row;
  }
  return isChanged;
}

} // namespace

PreservedAnalyses unrollPackedRows(const PassContext &pass) {
  bool isChanged = false;
  for (Loop *loop : pass.get<LoopAnalysis>().getLoopsInPreorder())
    isChanged |= unrollWhole(*loop, pass);
  for (BasicBlock *block : depth_first(&pass.function)) {
    const Loop *loop = pass.get<LoopAnalysis>().getLoopFor(block);
    if (!slp::isOpenToPacking(loop) || none_of(*block, makesVector))
      continue;
    isChanged |= balanceSums(*block);
    // In a loop, the back end chooses the pointers.
    isChanged |= !loop && sharePointers(*block);
  }
  return isChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
