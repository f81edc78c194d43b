//     store insert(load p, x, i), p        =>        store insert(fence(load p), x, i), p
//
// LLVM 22's back end stores the one lane, and gives that store the alignment of the whole vector.
// It then concludes that the store cannot touch any lane but the first, and moves accesses past it.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;

namespace lanewise::vectorize {

bool fenceLaneUpdate(Instruction &instruction, Destination /*destination*/) {
  if (!isa<InsertElementInst>(instruction) || isa<Constant>(instruction.getOperand(2)) ||
      isa<Constant>(instruction.getOperand(0)) || instruction.getType()->isIntOrIntVectorTy(1))
    return false;
  return leadsTo(&instruction, IsaPred<StoreInst>, IsaPred<BitCastInst, FreezeInst>) &&
         fence(instruction.getOperandUse(0));
}

} // namespace lanewise::vectorize
