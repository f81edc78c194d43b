//     x < 0 ? x : 0        =>        x < 0 ? fence(x) : 0
//
// LLVM 22's AArch64 back end makes this `fminnm`, for which a negative zero is less than zero.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

bool fenceZeroExtreme(Instruction &instruction, Destination /*destination*/) {
  if (!isa<SelectInst>(instruction) || !instruction.getType()->isFPOrFPVectorTy() ||
      instruction.hasNoSignedZeros())
    return false;
  const auto *comparison = dyn_cast<FCmpInst>(instruction.getOperand(0));
  if (!comparison || any_of(comparison->operand_values(),
                            [](const Value *operand) { return match(operand, m_NonZeroFP()); }))
    return false;
  for (Use &arm : drop_begin(instruction.operands()))
    if (!isa<Constant>(arm) && is_contained(comparison->operand_values(), arm))
      return fence(arm);
  return false;
}

} // namespace lanewise::vectorize
