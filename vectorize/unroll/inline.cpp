// LLVM inlines a function if that saves more than it adds. In a loop it is worth far more, since a
// call can only run lane by lane. So this lifts the limit for the calls in a loop, and for theirs
// in turn, as long as the whole body stays within what the loop vectorizer takes.
#include "vectorize/unroll/unroll.hpp"

#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The calls that make one body of a loop, and its size then.
struct Expansion {
  /// False if a call with an effect would stay, or the body gets too large.
  bool add(Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (++size > maxLoopInstructions || !call || isa<IntrinsicInst>(call))
      return size <= maxLoopInstructions;
    Function *callee = call->getCalledFunction();
    if (!callee || callee->isDeclaration() || call->isNoInline())
      return call->doesNotAccessMemory();
    calls.push_back(call);
    return all_of(instructions(*callee), [&](Instruction &inner) { return add(inner); });
  }

  SmallVector<CallBase *> calls;
  size_t size = 0;
};

} // namespace

PreservedAnalyses inlineIntoLoops(const PassContext &pass) {
  for (Loop *loop : pass.get<LoopAnalysis>().getLoopsInPreorder()) {
    Expansion expansion;
    if (!loop->isInnermost())
      continue;
    if (!all_of(loop->blocks(), [&](BasicBlock *block) {
          return all_of(*block,
                        [&](Instruction &instruction) { return expansion.add(instruction); });
        })) {
      if (!expansion.calls.empty() && expansion.size > maxLoopInstructions) {
        RewriteRemark &remark = pass.remark(*loop, "its calls");
        remark.code = "budget";
        remark.reason = "with them its body is over the budget of " +
                        std::to_string(maxLoopInstructions) + " instructions";
      }
      continue;
    }
    for (CallBase *call : expansion.calls)
      call->addFnAttr(Attribute::AlwaysInline);
    // LLVM takes shorter ones in any case.
    constexpr size_t large = 100;
    if (!expansion.calls.empty() && expansion.size > instructionsIn(*loop) + large)
      pass.remark(*loop, "its calls inlined, at " + Twine(expansion.size) + " instructions in all");
  }
  return PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
