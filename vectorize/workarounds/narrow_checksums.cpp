//     crc = top ? crc << 1 ^ p : crc << 1        =>        the same with fence(crc) << 1
//
// LLVM 22 replaces the bit loop of a CRC by a table. With the highest bit first, it takes the wrong
// bits for an index if the CRC is narrower than a byte, or if the data is narrower than the CRC.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

bool fenceNarrowChecksum(Instruction &instruction, Destination /*destination*/) {
  if (!instruction.getType()->isIntegerTy() || !match(&instruction, m_Shl(m_Value(), m_One())) ||
      !isa<PHINode>(instruction.getOperand(0)))
    return false;
  const unsigned bits = instruction.getType()->getIntegerBitWidth();
  const auto isWiderCycle = [&](const Value *value) {
    return isa<PHINode>(value) && value->getType()->getScalarSizeInBits() > bits;
  };
  const auto mixes = [&](const Value *value) {
    return match(value, m_Xor(m_Value(), m_Value())) &&
           (bits < 8 || any_of(
                            cast<User>(value)->operand_values(),
                            [&](const Value *operand) {
                              return comesFrom(operand, isWiderCycle, IsaPred<CastInst>);
                            }));
  };
  const bool isChecksum = leadsTo(instruction.getOperand(0), mixes, [&](const Value *step) {
    return isa<CastInst>(step) || step == &instruction;
  });
  return isChecksum && fence(instruction.getOperandUse(0));
}

} // namespace lanewise::vectorize
