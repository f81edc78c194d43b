//     shuffle(a ^ b, [0, 0, 1, 1, ... 31, 31])        =>        shuffle(fence(a ^ b), ...)
//
// With AVX-512, LLVM 22's legalization may never end for a shuffle that moves the bytes of a binary
// operation's result from one 128-bit lane to another. It makes such a shuffle itself from an
// operation on two like shuffles.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned registerBytes = 64;
constexpr unsigned laneBytes = 16;

bool isArithmetic(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  return call ? !call->mayReadFromMemory() && call->getIntrinsicID() != Intrinsic::arithmetic_fence
              : isa<BinaryOperator>(value);
}

bool crossesLanes(const ShuffleVectorInst &shuffle) {
  const unsigned length = lengthOf(shuffle.getOperand(0));
  int start = 0;
  if (length <= registerBytes / 2 || shuffle.isConcat() || shuffle.isExtractSubvectorMask(start))
    return false;
  return any_of(enumerate(shuffle.getShuffleMask()), [&](const auto &byte) {
    return byte.value() >= 0 && byte.value() % length / laneBytes != byte.index() / laneBytes;
  });
}

const ShuffleVectorInst *asCrossing(const Value *value) {
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(value);
  return shuffle && shuffle->getType()->isIntOrIntVectorTy(8) && crossesLanes(*shuffle) ? shuffle
                                                                                        : nullptr;
}

} // namespace

bool fenceByteShuffle(Instruction &instruction, Destination /*destination*/) {
  if (isArithmetic(&instruction) && instruction.getNumOperands() >= 2) {
    const ShuffleVectorInst *left = asCrossing(stripCopies(instruction.getOperand(0)));
    // A doubling, in any spelling, becomes a sum of two like shuffles.
    const bool doubles =
        is_contained({Instruction::Shl, Instruction::Mul}, instruction.getOpcode()) &&
        isa<Constant>(instruction.getOperand(1));
    const ShuffleVectorInst *right =
        doubles ? left : asCrossing(stripCopies(instruction.getOperand(1)));
    return left && right && left->getShuffleMask() == right->getShuffleMask() &&
           fence(instruction.getOperandUse(0));
  }
  if (!asCrossing(&instruction))
    return false;
  bool changed = false;
  for (Use &operand : instruction.operands())
    if (comesFrom(operand, isArithmetic, IsaPred<BitCastInst, FreezeInst, ShuffleVectorInst>))
      changed |= fence(operand);
  return changed;
}

} // namespace lanewise::vectorize
