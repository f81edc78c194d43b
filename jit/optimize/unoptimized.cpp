// Even at -O0 the back end rewrites the instructions of a block together, and some of those
// rewrites are wrong. It never looks from one block into another.
#include "jit/optimize/unoptimized.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

/// Whether the IR's rules tie it to what comes before.
bool staysInBlock(const Instruction &instruction) {
  const Instruction *previous = instruction.getPrevNode();
  const auto *call = dyn_cast_or_null<CallInst>(previous);
  return !previous || isa<PHINode, AllocaInst>(instruction) || instruction.isEHPad() ||
         (call && call->isMustTailCall());
}

} // namespace

void isolateInstructions(Module &module) {
  // Dead code is still there, and may name symbols that the optimized code does without. The back
  // end itself names one, where an exception would pass through.
  if (any_of(module, [](const Function &function) { return function.hasPersonalityFn(); }))
    module.getOrInsertFunction("_Unwind_Resume", Type::getVoidTy(module.getContext()),
                               PointerType::getUnqual(module.getContext()));
  for (GlobalObject &object : module.global_objects())
    if (object.isDeclaration() && !object.getName().starts_with("llvm.") && !object.isThreadLocal())
      object.setLinkage(GlobalValue::ExternalWeakLinkage);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    // Nothing is inlined, so an inline definition must serve as the real one.
    if (function.hasAvailableExternallyLinkage())
      function.setLinkage(GlobalValue::InternalLinkage);
    for (const auto wish :
         {Attribute::AlwaysInline, Attribute::OptimizeForSize, Attribute::MinSize})
      function.removeFnAttr(wish);
    function.addFnAttr(Attribute::OptimizeNone);
    function.addFnAttr(Attribute::NoInline);

    // Only the first block's variables have a fixed place in the frame.
    BasicBlock &entry = function.getEntryBlock();
    for (Instruction &instruction : make_early_inc_range(drop_begin(entry)))
      if (const auto *slot = dyn_cast<AllocaInst>(&instruction); slot && slot->isStaticAlloca())
        instruction.moveBefore(entry.begin());

    SmallVector<Instruction *> starts;
    for (Instruction &instruction : instructions(function))
      if (!staysInBlock(instruction))
        starts.push_back(&instruction);
    // From the end, so that each split moves few instructions.
    for (Instruction *start : reverse(starts))
      start->getParent()->splitBasicBlock(start);
  }
}

} // namespace lanewise::jit
