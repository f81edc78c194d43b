#include "vectorize/loop/splice.hpp"

#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/reshape/stretch.hpp"
#include "vectorize/plan/emitter.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether a step is so short that a second fetch, across a cache line, would double its time. The
/// padding that prevents that is not worth running for each row of a nest.
bool isTight(const Lowered &lowered, const Recipe &loop) {
  constexpr size_t mostRecipes = 20;
  return lowered.source.loop.isOutermost() && &loop == lowered.stageLoops.front() &&
         loop.body().size() <= mostRecipes;
}

/// Emits a copy of the plan for each way in which these tests can come out.
Emitted emitVersions(const Lowered &lowered, BasicBlock *block, const DebugLoc &location,
                     ArrayRef<Value *> outcomes) {
  LLVMContext &context = block->getContext();
  if (outcomes.empty())
    return emitPlan(lowered.plan, block, location, [&](const Recipe &loop) {
      return finishedLoopTag(context,
                             copiesOfStep(lowered.source, lowered.candidate.stages.front()),
                             isTight(lowered, loop));
    });
  const auto newBlock = [&](const Twine &name) {
    return BasicBlock::Create(context, name, block->getParent(), block->getNextNode());
  };
  Value *test = outcomes.front();
  Emitted joined;
  joined.end = newBlock("stretch.join");
  const auto *fork =
      BranchInst::Create(newBlock("stretch.if"), newBlock("stretch.else"), test, block);
  const SmallPtrSet<const User *, 8> earlier(from_range, test->users());
  for (const bool outcome : {true, false}) {
    const Emitted code =
        emitVersions(lowered, fork->getSuccessor(outcome ? 0 : 1), location, outcomes.drop_front());
    test->replaceUsesWithIf(ConstantInt::getBool(context, outcome),
                            [&](const Use &use) { return !earlier.contains(use.getUser()); });
    BranchInst::Create(joined.end, code.end);
    for (const auto [index, value] : enumerate(code.values)) {
      if (outcome)
        joined.values.push_back(PHINode::Create(value->getType(), 2, "", joined.end));
      cast<PHINode>(joined.values[index])->addIncoming(value, code.end);
    }
  }
  return joined;
}

/// Has the vector code that ends here go on to the scalar loop, or past it.
void join(const LoopPlan &source, const Emitted &code, BasicBlock *preheader,
          const DebugLoc &location) {
  const Loop &loop = source.loop;
  BasicBlock *latch = loop.getLoopLatch();
  const auto phis = make_filter_range(source.carried, std::mem_fn(&Carried::phi));
  const ArrayRef<Value *> resumed = ArrayRef(code.values).drop_front();
  for (auto [carried, value] : zip(phis, resumed)) {
    carried.phi->setIncomingValueForBlock(preheader, value);
    carried.phi->replaceIncomingBlockWith(preheader, code.end);
  }

  IRBuilder<> ir(code.end);
  ir.SetCurrentDebugLocation(location);
  if (!source.mayFinish) {
    ir.CreateBr(loop.getHeader());
    return;
  }
  BasicBlock *exit = loop.getExitBlock();
  ir.CreateCondBr(code.values.front(), exit, loop.getHeader());
  for (PHINode &result : exit->phis()) {
    Value *const last = result.getIncomingValueForBlock(latch);
    Value *value = last;
    for (auto [carried, next] : zip(phis, resumed))
      if (!loop.isLoopInvariant(last) && carried.phi->getIncomingValueForBlock(latch) == last)
        value = next;
    result.addIncoming(value, code.end);
  }
}

} // namespace

void splice(const Lowered &lowered) {
  const LoopPlan &source = lowered.source;
  const Stretch *stretch =
      source.stretch && source.stretch->repeats ? source.stretch.get() : nullptr;
  const DebugLoc location = source.loop.getStartLoc();
  BasicBlock *restart = stretch ? stretch->splitEntry() : nullptr;
  BasicBlock *entry = source.loop.getLoopPreheader();
  entry->getTerminator()->eraseFromParent();
  // Any further tests stay in the vector loop, as branches that are easy to predict.
  constexpr size_t maxForks = 2;
  const Emitted code = emitVersions(lowered, entry, location,
                                    stretch ? ArrayRef(stretch->outcomes).take_front(maxForks)
                                            : ArrayRef<Value *>());
  join(source, code, entry, location);
  if (stretch)
    stretch->comeBack(restart, code.end, code.values.end()[-2], code.values.back());
}

} // namespace lanewise::vectorize
