// Calls of the C library that LLVM 22's scalar passes make or fold wrongly.
#include "vectorize/workarounds/faults.hpp"

#include <llvm/IR/NoFolder.h>

using namespace llvm;

namespace lanewise::vectorize {

//     memmove(p, p + 16, 40)        =>        memmove(p + 16 - 16, p + 16, 40)
//
// MemCpyOpt deletes a move within bytes that were all set to one value, and asks only whether the
// destination was. InstCombine undoes this form, so for another optimizer the move is volatile.
bool hideSlide(Instruction &instruction, Destination destination) {
  auto *move = dyn_cast<MemMoveInst>(&instruction);
  auto *source = move ? dyn_cast<GEPOperator>(move->getSource()) : nullptr;
  if (!source || !isa<Constant>(move->getLength()) || move->isVolatile())
    return false;
  const DataLayout &layout = instruction.getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(source->getType()), 0);
  if (source->getPointerOperand() != move->getDest() ||
      !source->accumulateConstantOffset(layout, offset) || offset.isNegative())
    return false;
  IRBuilder<NoFolder> build(move);
  if (destination == Destination::Elsewhere)
    move->setVolatile(build.getTrue());
  else
    move->setDest(build.CreatePtrAdd(source, build.getInt(-offset)));
  return true;
}

// The `fdim` of two like infinities is folded to NaN, and a search for a zero word becomes `wcslen`
// even if the words are not aligned. Every function says so, or it could not inline the others.
bool forbidLibraryFolds(Instruction &instruction, Destination /*destination*/) {
  Function &function = *instruction.getFunction();
  if (&instruction == &function.getEntryBlock().front() &&
      !function.hasFnAttribute("no-builtin-wcslen"))
    for (const std::string name : {"fdim", "fdimf", "fdiml", "wcslen"})
      function.addFnAttr("no-builtin-" + name);
  return false;
}

} // namespace lanewise::vectorize
