// A function saves the registers that any of its paths needs. Guards need many, and a call that
// runs two scalar iterations must not pay for those.
//
//     f: if (n < 16) scalar copy          f: if (n < 16) scalar copy
//        else guards, vector code   =>       else jump to f.long, which is all that f was
//
// Nothing ahead of the test has an effect, so it does no harm to start again.
#include "jit/short_paths.hpp"

#include "vectorize/loop/hints.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

bool closesCopy(const BasicBlock &block) {
  MDNode *tag = block.getTerminator()->getMetadata(LLVMContext::MD_loop);
  return tag && findOptionMDForLoopID(tag, vectorize::unreportedTag);
}

/// Returns a block of the function that has a copy of it do the work.
BasicBlock *handOver(Function &function) {
  ValueToValueMapTy copies;
  Function *whole = CloneFunction(&function, copies);
  whole->setName(function.getName() + ".long");
  whole->setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<> ir(BasicBlock::Create(function.getContext(), "long", &function));
  CallInst *call = ir.CreateCall(whole, to_vector_of<Value *>(make_pointer_range(function.args())));
  call->setCallingConv(function.getCallingConv());
  call->setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  call->setTailCall();
  return (call->getType()->isVoidTy() ? ir.CreateRetVoid() : ir.CreateRet(call))->getParent();
}

void separate(Function &function, BasicBlock &latch) {
  const SmallPtrSet<BasicBlock *, 8> onward(from_range, depth_first(&latch));
  const auto ahead = filter_to_vector(inverse_depth_first(&latch),
                                      [&](BasicBlock *block) { return !onward.contains(block); });
  size_t size = 0;
  for (const BasicBlock *block : onward)
    size += block->size();
  for (const BasicBlock *block : ahead) {
    if (any_of(*block, std::mem_fn(&Instruction::mayHaveSideEffects)))
      return;
    size += block->size();
  }
  constexpr size_t longestPath = 120;
  if (size > longestPath)
    return;
  BasicBlock *elsewhere = nullptr;
  for (BasicBlock *block : ahead)
    for (Use &edge : block->getTerminator()->operands())
      if (auto *next = dyn_cast<BasicBlock>(edge);
          next && !onward.contains(next) && !is_contained(ahead, next)) {
        elsewhere = elsewhere ? elsewhere : handOver(function);
        next->removePredecessor(block, /*KeepOneInputPHIs=*/true);
        edge = elsewhere;
      }
  removeUnreachableBlocks(function);
  // The back end would still make room on the stack for what only the long path uses.
  for (Instruction &instruction : make_early_inc_range(function.getEntryBlock()))
    if (isa<AllocaInst>(instruction) && instruction.use_empty())
      instruction.eraseFromParent();
}

} // namespace

void separateShortPaths(Module &module) {
  for (Function *function : to_vector(make_pointer_range(module))) {
    const auto latches = make_filter_range(*function, closesCopy);
    // A nest has several, and works long enough to repay what it saves.
    if (hasSingleElement(latches) && !function->isVarArg() && !function->getSubprogram() &&
        !function->hasComdat() &&
        none_of(function->args(), std::mem_fn(&Argument::hasPassPointeeByValueCopyAttr)) &&
        none_of(*function, std::mem_fn(&BasicBlock::hasAddressTaken)))
      separate(*function, *latches.begin());
  }
}

} // namespace lanewise::jit
