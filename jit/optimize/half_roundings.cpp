// A `__bf16` is the upper half of a float, so its conversions are integer arithmetic:
//
//     (float)h      =>      h << 16
//     (__bf16)x     =>      (x + 0x7fff + (x >> 16 & 1)) >> 16, unless x is NaN
//
// LLVM would call the library for each rounding, or else use an instruction of AVX-512 that takes
// subnormal numbers for zero. A float has over twice the digits, so a sum, product, quotient or
// root that is rounded to it first still rounds to the right `__bf16`.
#include "jit/optimize/number_types.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

bool isBrain(const Value *value) { return value->getType()->getScalarType()->isBFloatTy(); }

Value *withLanes(IRBuilder<> &ir, Instruction::CastOps op, Value *value, Type *lane) {
  return ir.CreateCast(op, value, value->getType()->getWithNewType(lane));
}

Value *widened(IRBuilder<> &ir, Value *half) {
  Value *bits =
      withLanes(ir, Instruction::ZExt, withLanes(ir, Instruction::BitCast, half, ir.getInt16Ty()),
                ir.getInt32Ty());
  return withLanes(ir, Instruction::BitCast, ir.CreateShl(bits, 16), ir.getFloatTy());
}

Value *rounded(IRBuilder<> &ir, Value *number) {
  constexpr unsigned justUnderHalf = 0x7fff;
  constexpr unsigned quietBit = 1U << 22;
  Value *bits = withLanes(ir, Instruction::BitCast, number, ir.getInt32Ty());
  Value *isOdd = ir.CreateAnd(ir.CreateLShr(bits, 16), 1);
  Value *nearest =
      ir.CreateAdd(ir.CreateAdd(bits, ConstantInt::get(bits->getType(), justUnderHalf)), isOdd);
  Value *isNaN = ir.CreateFCmpUNO(number, number);
  Value *upper = ir.CreateLShr(ir.CreateSelect(isNaN, ir.CreateOr(bits, quietBit), nearest), 16);
  return withLanes(ir, Instruction::BitCast,
                   withLanes(ir, Instruction::Trunc, upper, ir.getInt16Ty()), ir.getBFloatTy());
}

/// A float that rounds to the same `_Float16` as the double: its last bit says whether any were
/// lost.
Value *roundedToOdd(IRBuilder<> &ir, Value *number) {
  constexpr std::uint64_t lost = (std::uint64_t{1} << 29) - 1;
  Value *bits = withLanes(ir, Instruction::BitCast, number, ir.getInt64Ty());
  Value *sticky = ir.CreateAdd(ir.CreateAnd(bits, lost), ConstantInt::get(bits->getType(), lost));
  Value *exact = withLanes(ir, Instruction::BitCast, ir.CreateAnd(ir.CreateOr(bits, sticky), ~lost),
                           ir.getDoubleTy());
  return withLanes(ir, Instruction::FPTrunc, exact, ir.getFloatTy());
}

/// Null if it stays as it is.
Value *spelledOut(Instruction &instruction) {
  if (instruction.getNumOperands() == 0)
    return nullptr;
  Value *first = instruction.getOperand(0);
  const Type *from = first->getType()->getScalarType();
  const bool narrows = isa<FPTruncInst>(instruction);
  if (!narrows && !from->isBFloatTy())
    return nullptr;
  IRBuilder<> ir(&instruction);
  Type *type = instruction.getType();
  if (narrows && from->isDoubleTy() && type->getScalarType()->isHalfTy())
    return ir.CreateFPTrunc(roundedToOdd(ir, first), type);
  if (narrows)
    return from->isFloatTy() && isBrain(&instruction) ? rounded(ir, first) : nullptr;
  if (isa<FPExtInst, FPToSIInst, FPToUIInst>(instruction))
    return ir.CreateCast(cast<CastInst>(instruction).getOpcode(), widened(ir, first), type);
  if (instruction.getOpcode() == Instruction::FNeg)
    return ir.CreateBitCast(
        ir.CreateXor(withLanes(ir, Instruction::BitCast, first, ir.getInt16Ty()), 0x8000), type);
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      call && call->getIntrinsicID() == Intrinsic::sqrt)
    return rounded(ir, ir.CreateUnaryIntrinsic(Intrinsic::sqrt, widened(ir, first)));
  if (!isa<BinaryOperator, FCmpInst>(instruction))
    return nullptr;
  Value *left = widened(ir, first);
  Value *right = widened(ir, instruction.getOperand(1));
  if (const auto *test = dyn_cast<FCmpInst>(&instruction))
    return ir.CreateFCmp(test->getPredicate(), left, right);
  return rounded(ir, ir.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(), left, right));
}

} // namespace

void spellOutHalfRoundings(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (Value *value = spelledOut(instruction)) {
      instruction.replaceAllUsesWith(value);
      instruction.eraseFromParent();
    }
}

} // namespace lanewise::jit
