// With AVX-512, legalization may never end for a shuffle that moves the bytes of a binary
// operation's result from one 128-bit lane to another:
//
//     shuffle(a ^ b, [0, 0, 1, 1, ... 31, 31])
//
// Empty inline assembly between the two hides the operation, and is no instruction.
#include "jit/shuffle_fences.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

constexpr unsigned registerBytes = 64;
constexpr unsigned laneBytes = 16;

unsigned lengthOf(const Value *vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

bool isArithmetic(const Instruction &instruction) {
  return isa<BinaryOperator, IntrinsicInst>(instruction) && !instruction.mayReadFromMemory();
}

bool needsFences(const Instruction &instruction) {
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  if (!shuffle || !isa<FixedVectorType>(shuffle->getType()) ||
      !shuffle->getType()->isIntOrIntVectorTy(8))
    return false;
  const unsigned length = lengthOf(shuffle->getOperand(0));
  int start = 0;
  if (length <= registerBytes / 2 || shuffle->isConcat() || shuffle->isExtractSubvectorMask(start))
    return false;
  return any_of(enumerate(shuffle->getShuffleMask()), [&](const auto &byte) {
    return byte.value() >= 0 && byte.value() % length / laneBytes != byte.index() / laneBytes;
  });
}

/// The same bytes, after each register's worth of them has passed through assembly.
Value *fenced(IRBuilder<> &builder, Value *bytes) {
  const unsigned length = lengthOf(bytes);
  Type *type = FixedVectorType::get(builder.getInt8Ty(), registerBytes);
  InlineAsm *fence = InlineAsm::get(FunctionType::get(type, type, false), "", "=v,0", false);
  SmallVector<Value *> registers;
  for (unsigned start = 0; start < length; start += registerBytes) {
    const unsigned count = std::min(length - start, registerBytes);
    Value *part = builder.CreateShuffleVector(
        bytes, createSequentialMask(start, count, registerBytes - count));
    registers.push_back(builder.CreateCall(fence, part));
  }
  Value *whole = registers.size() > 1 ? concatenateVectors(builder, registers) : registers.front();
  return builder.CreateShuffleVector(whole, createSequentialMask(0, length, 0));
}

void fenceShuffles(Function &function) {
  // The back end finds an operation behind casts and other shuffles too.
  SmallPtrSet<const Value *, 32> computed;
  const auto isComputed = [&](const Value *value) { return computed.contains(value); };
  for (Instruction &instruction : instructions(function)) {
    if (needsFences(instruction)) {
      IRBuilder<> builder(&instruction);
      for (Use &operand : make_filter_range(instruction.operands(), isComputed)) {
        AttributeFuncs::updateMinLegalVectorWidthAttr(function, 8 * registerBytes);
        operand = fenced(builder, operand);
      }
    } else if (isArithmetic(instruction) ||
               (isa<BitCastInst, FreezeInst, ShuffleVectorInst>(instruction) &&
                any_of(instruction.operands(), isComputed))) {
      computed.insert(&instruction);
    }
  }
}

} // namespace

void fenceShuffles(Module &module, const TargetMachine &machine) {
  if (machine.getTargetTriple().isX86() && machine.getMCSubtargetInfo()->checkFeatures("+avx512bw"))
    for (Function &function : module)
      fenceShuffles(function);
}

} // namespace lanewise::jit
