#include "vectorize/loop/splice.hpp"

#include "vectorize/loop/hints.hpp"
#include "vectorize/plan/emitter.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace lanewise::vectorize {

void splice(const Lowered &lowered) {
  const LoopPlan &source = lowered.source;
  const Loop &loop = source.loop;
  BasicBlock *preheader = loop.getLoopPreheader();
  BasicBlock *latch = loop.getLoopLatch();
  LLVMContext &context = preheader->getContext();
  const DebugLoc location = loop.getStartLoc();

  preheader->getTerminator()->eraseFromParent();
  const Emitted code =
      emitPlan(lowered.plan, preheader, location, [&] { return finishedLoopTag(context); });
  const ArrayRef<Value *> resumed = ArrayRef(code.values).drop_front();
  for (auto [carried, value] : zip_equal(source.carried, resumed)) {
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
    for (auto [carried, next] : zip_equal(source.carried, resumed))
      if (!loop.isLoopInvariant(last) && carried.phi->getIncomingValueForBlock(latch) == last)
        value = next;
    result.addIncoming(value, code.end);
  }
}

} // namespace lanewise::vectorize
