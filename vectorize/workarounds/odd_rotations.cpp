//     (x << 2) == (x & 0x7c)        =>        (fence(x) << 2) == (x & 0x7c)
//
// LLVM 22's x86 back end swaps this test and a comparison of x with its own rotation. They are the
// same only if the count divides the width, which it takes for granted of a power of two.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

bool fenceOddRotation(Instruction &instruction, Destination /*destination*/) {
  if (!instruction.getType()->isIntOrIntVectorTy() ||
      isPowerOf2_32(instruction.getType()->getScalarSizeInBits()) ||
      !match(&instruction, m_CombineOr(m_Shift(m_Value(), m_Constant()),
                                       m_CombineOr(m_FShl(m_Value(), m_Value(), m_Constant()),
                                                   m_FShr(m_Value(), m_Value(), m_Constant())))))
    return false;
  return leadsTo(&instruction, IsaPred<ICmpInst>, IsaPred<BinaryOperator, FreezeInst>) &&
         fence(instruction.getOperandUse(0));
}

} // namespace lanewise::vectorize
