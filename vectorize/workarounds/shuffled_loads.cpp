//     m ? shuffle(load p where m) : 0        =>        m ? shuffle(fence(load p where m)) : 0
//
// With AVX-512, LLVM 22 folds a masked load into any instruction that has the same mask. One that
// moves lanes then reads all of them from memory, the inactive ones too.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

bool fenceShuffledLoad(Instruction &instruction, Destination /*destination*/) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!isa<ShuffleVectorInst>(instruction) &&
      !(call && call->getCalledFunction()->isTargetIntrinsic()))
    return false;
  const auto isMaskedLoad = [](const Value *value) {
    return match(value, m_Intrinsic<Intrinsic::masked_load>());
  };
  bool changed = false;
  for (Use &operand : instruction.operands())
    changed |= comesFrom(operand, isMaskedLoad, IsaPred<BitCastInst, FreezeInst>) && fence(operand);
  return changed;
}

} // namespace lanewise::vectorize
