#include "vectorize/analysis/touches.hpp"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {

bool addTouches(Instruction &instruction, ScalarEvolution &evolution,
                SmallVectorImpl<Touch> &touches) {
  Type *size = Type::getInt64Ty(instruction.getContext());
  const auto add = [&](Value *pointer, const SCEV *bytes, bool writes) {
    touches.push_back({&instruction, evolution.getSCEV(pointer), bytes, writes});
    return pointer->getType()->getPointerAddressSpace() == 0;
  };
  if (instruction.isVolatile() || instruction.isAtomic())
    return false;
  if (isa<LoadInst, StoreInst>(instruction))
    return add(getLoadStorePointerOperand(&instruction),
               evolution.getStoreSizeOfExpr(size, getLoadStoreType(&instruction)),
               isa<StoreInst>(instruction));
  if (auto *move = dyn_cast<MemIntrinsic>(&instruction)) {
    const SCEV *bytes =
        evolution.getTruncateOrZeroExtend(evolution.getSCEV(move->getLength()), size);
    auto *copy = dyn_cast<MemTransferInst>(move);
    return (!copy || add(copy->getRawSource(), bytes, false)) &&
           add(move->getRawDest(), bytes, true);
  }
  return isa<AssumeInst, NoAliasScopeDeclInst>(instruction) ||
         (!instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects() &&
          !isa<AllocaInst>(instruction));
}

} // namespace lanewise::vectorize
