//     (a * b) >> 32        =>        fence(a * b) >> 32
//
// If both factors fit in 16 bits, LLVM 22's x86 back end takes the high half of their 32-bit
// product and shifts in zeros. A wider product has copies of its sign there, and a shift that
// leaves only those becomes poison.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

bool fenceHighProduct(Instruction &instruction, Destination destination) {
  const APInt *count = nullptr;
  if (!instruction.getType()->isVectorTy() || instruction.getType()->getScalarSizeInBits() <= 32 ||
      !match(&instruction, m_Shr(m_Value(), m_APIntAllowPoison(count))) || count->ult(16))
    return false;
  const auto isProduct = [](const Value *value) {
    return match(value, m_Mul(m_Value(), m_Value()));
  };
  const auto isShortProduct = [&](const Value *value) {
    return isProduct(value) &&
           all_of(cast<User>(value)->operand_values(), [&](const Value *factor) {
             return ComputeMaxSignificantBits(factor, instruction.getDataLayout()) <= 17;
           });
  };
  const auto isNarrow = [](const Value *value) {
    return isa<TruncInst>(value) && value->getType()->getScalarSizeInBits() <= 16;
  };
  // Another optimizer may yet unroll a loop or decide a choice.
  const auto moves = [&](const Value *value) {
    return isa<FreezeInst, ShuffleVectorInst, TruncInst>(value) ||
           (destination == Destination::Elsewhere &&
            (isa<PHINode, SelectInst>(value) || match(value, m_AddLike(m_Value(), m_Value()))));
  };
  Use &product = instruction.getOperandUse(0);
  if (comesFrom(product, isShortProduct, moves))
    return fence(product);
  // The back end may know more of the factors than we do.
  return *count != 16 && comesFrom(product, isProduct, moves) &&
         leadsTo(&instruction, isNarrow,
                 IsaPred<BinaryOperator, CastInst, FreezeInst, SelectInst, ShuffleVectorInst,
                         MinMaxIntrinsic>) &&
         fence(product);
}

} // namespace lanewise::vectorize
