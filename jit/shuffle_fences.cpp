// With AVX-512, legalization may never end for a shuffle of 64 bytes that reads one half of a
// binary operation's result:
//
//     shuffle(a ^ b, [0, 0, 1, 1, ... 31, 31])
//
// Empty inline assembly between the two hides the operation, and is no instruction.
#include "jit/shuffle_fences.hpp"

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

constexpr int registerBytes = 64;

bool readsOneHalf(const ShuffleVectorInst &shuffle, int operand) {
  const auto reads = [&](int half) {
    return any_of(shuffle.getShuffleMask(), [&](int lane) {
      return lane >= 0 && lane / (registerBytes / 2) == 2 * operand + half;
    });
  };
  return reads(0) != reads(1) && !shuffle.isSelect();
}

bool isArithmetic(const Value *value) {
  while (isa<BitCastInst, FreezeInst>(value))
    value = cast<Instruction>(value)->getOperand(0);
  return isa<BinaryOperator, IntrinsicInst>(value);
}

} // namespace

void fenceShuffles(Module &module, const TargetMachine &machine) {
  if (!machine.getTargetTriple().isX86() ||
      !machine.getMCSubtargetInfo()->checkFeatures("+avx512bw"))
    return;
  Type *bytes = FixedVectorType::get(Type::getInt8Ty(module.getContext()), registerBytes);
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
      if (!shuffle || shuffle->getType() != bytes || shuffle->changesLength())
        continue;
      for (Use &operand : shuffle->operands()) {
        if (!isArithmetic(operand) || !readsOneHalf(*shuffle, operand.getOperandNo()))
          continue;
        AttributeFuncs::updateMinLegalVectorWidthAttr(function, 8 * registerBytes);
        operand = IRBuilder<>(shuffle).CreateCall(
            InlineAsm::get(FunctionType::get(bytes, bytes, false), "", "=v,0", false), {operand});
      }
    }
}

} // namespace lanewise::jit
