//     trunc((a * b) >> 32) to i16        =>        trunc(fence(a * b) >> 32) to i16
//
// If both factors fit in 16 bits, LLVM 22's x86 back end takes the high half of their 32-bit
// product and shifts in zeros. A wider product has copies of its sign there, and a shift that
// leaves only those becomes poison.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

bool fenceHighProduct(Instruction &instruction, Destination /*destination*/) {
  const APInt *count = nullptr;
  if (!instruction.getType()->isVectorTy() || instruction.getType()->getScalarSizeInBits() <= 32 ||
      !match(&instruction, m_Shr(m_Value(), m_APIntAllowPoison(count))) || count->ule(16))
    return false;
  const auto isProduct = [](const Value *value) {
    return match(value, m_Mul(m_Value(), m_Value()));
  };
  const auto isNarrow = [](const Value *value) {
    return isa<TruncInst>(value) && value->getType()->getScalarSizeInBits() <= 16;
  };
  return comesFrom(instruction.getOperand(0), isProduct,
                   IsaPred<FreezeInst, ShuffleVectorInst, TruncInst>) &&
         leadsTo(&instruction, isNarrow,
                 IsaPred<BinaryOperator, CastInst, FreezeInst, SelectInst, ShuffleVectorInst,
                         MinMaxIntrinsic>) &&
         fence(instruction.getOperandUse(0));
}

} // namespace lanewise::vectorize
