//     p[2, 0, 6, 4] + p[3, 1, 7, 5]        =>        fence(p)[2, 0, 6, 4] + fence(p)[3, 1, 7, 5]
//
// If `p` is a product of 16-bit values, LLVM 22's x86 back end makes this `pmaddwd`, and forgets
// that neighbouring sums have changed places.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

bool fencePairSum(Instruction &instruction, Destination /*destination*/) {
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  if (!shuffle || !shuffle->getType()->isIntOrIntVectorTy(32))
    return false;
  // The back end cuts long vectors into registers, so a swap may be anywhere.
  bool swaps = false;
  for (unsigned lane = 0; lane + 1 < lengthOf(shuffle); lane += 2)
    swaps |= shuffle->getMaskValue(lane + 1) >= 0 &&
             shuffle->getMaskValue(lane) / 2 == shuffle->getMaskValue(lane + 1) / 2 + 1;
  const auto isProduct = [](const Value *value) {
    return isa<SExtInst>(value) || match(value, m_Mul(m_Value(), m_Value())) ||
           match(value, m_Shl(m_Value(), m_Constant()));
  };
  const auto isSum = [](const Value *value) {
    return match(value, m_AddLike(m_Value(), m_Value()));
  };
  const auto moves = IsaPred<ShuffleVectorInst, FreezeInst>;
  const auto movesOrAdds = [&](const Value *value) { return moves(value) || isSum(value); };
  bool changed = false;
  // InstCombine moves a shuffle that follows the sum ahead of it.
  for (Use &operand : instruction.operands())
    changed |= swaps && comesFrom(operand, isProduct, movesOrAdds) &&
               (leadsTo(shuffle, isSum, moves) || comesFrom(operand, isSum, moves)) &&
               fence(operand);
  return changed;
}

} // namespace lanewise::vectorize
