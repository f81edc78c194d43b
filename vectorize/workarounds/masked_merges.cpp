//     m ? (old & ~c) | (x & c) : old        =>        m ? fence((old & ~c) | (x & c)) : old
//
// With AVX-512 the merge is one `vpternlog`. To mask it and also read an operand from memory, LLVM
// 22 moves all three operands round, and turns the truth table the other way.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {
namespace {

/// Whether the back end may make an `and` with a constant of it, or a whole merge.
bool picksBits(const Value *value) {
  if (const auto *call = dyn_cast<IntrinsicInst>(value)) {
    const StringRef name = call->getCalledFunction()->getName();
    return name.contains("pternlog") || name.contains("blendv") ||
           is_contained({Intrinsic::copysign, Intrinsic::fabs, Intrinsic::round, Intrinsic::fshl,
                         Intrinsic::fshr},
                        call->getIntrinsicID());
  }
  if (isa<ShuffleVectorInst, SelectInst>(value))
    return value->getType()->getScalarSizeInBits() < 32;
  return isa<ZExtInst, TruncInst>(value) || match(value, m_And(m_Value(), m_Value())) ||
         match(value, m_LogicalShift(m_Value(), m_Constant()));
}

/// Whether the value joins some bits of `kept` with others.
bool isMergeInto(const Value *value, const Value *kept) {
  const auto isKept = [&](const Value *source) { return stripCopies(source) == kept; };
  const auto passesBits = [](const Value *step) {
    return isa<BitCastInst, FreezeInst>(step) || picksBits(step) ||
           match(step, m_BitwiseLogic(m_Value(), m_Value()));
  };
  const auto picksKept = [&](const Value *source) {
    return picksBits(source) && comesFrom(source, isKept, passesBits);
  };
  if (match(value, m_CombineOr(m_And(m_Value(), m_Value()), m_Shift(m_Value(), m_Value()))))
    return false;
  // A sum of parts that share no bit is an `or` to the back end.
  return comesFrom(value, picksKept, [&](const Value *step) {
    return passesBits(step) || (step == value && match(step, m_Add(m_Value(), m_Value())));
  });
}

} // namespace

bool fenceMaskedMerge(Instruction &instruction, Destination /*destination*/) {
  // A shuffle of two vectors may be a blend under a constant mask.
  if (!isa<SelectInst, ShuffleVectorInst>(instruction) || !instruction.getType()->isVectorTy() ||
      instruction.getType()->getScalarSizeInBits() < (isa<SelectInst>(instruction) ? 32 : 8))
    return false;
  Use *arms = instruction.op_end() - 2;
  for (const unsigned arm : {0, 1})
    if (const Value *kept = stripCopies(arms[1 - arm]);
        !isa<Constant>(kept) && isMergeInto(stripCopies(arms[arm]), kept))
      return fence(arms[arm]);
  return false;
}

} // namespace lanewise::vectorize
