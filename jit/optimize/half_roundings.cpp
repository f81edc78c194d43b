// A `__bf16` is the upper half of a float, so its conversions are integer arithmetic:
//
//     (float)h      =>      h << 16
//     (__bf16)x     =>      (x + 0x7fff + (x >> 16 & 1)) >> 16, unless x is NaN
//
// LLVM would call the library for each rounding, or else use an instruction of AVX-512 that takes
// subnormal numbers for zero. A float has over twice the digits, so a sum, product, quotient or
// root that is rounded to it first still rounds to the right `__bf16`. Memory holds the bits and
// variables hold floats, so the type is gone from loops.
#include "jit/optimize/number_types.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

bool isBrain(const Value *value) { return value->getType()->getScalarType()->isBFloatTy(); }

/// Whether rounding it twice does no harm. That leaves out the fused multiply-add.
bool mayComputeAsFloat(const IntrinsicInst &call) {
  return isTriviallyVectorizable(call.getIntrinsicID()) &&
         call.getIntrinsicID() != Intrinsic::fma && isBrain(&call) && all_of(call.args(), isBrain);
}

class Speller {
public:
  explicit Speller(Function &function) : function_(function), ir_(function.getContext()) {}

  void run() {
    SmallVector<Instruction *> choices;
    for (Instruction &instruction : instructions(function_))
      if (isBrain(&instruction) && isa<PHINode, SelectInst, FreezeInst>(instruction) &&
          !instruction.getParent()->isEHPad() &&
          none_of(instruction.operands(), IsaPred<InvokeInst>))
        choices.push_back(&instruction);
    for (Instruction *choice : choices)
      giveFloats(*choice);
    for (Instruction *choice : choices)
      takeFloats(*choice);
    for (Instruction &instruction : make_early_inc_range(instructions(function_)))
      if (Value *value = spelledOut(instruction)) {
        instruction.replaceAllUsesWith(value);
        instruction.eraseFromParent();
      }
  }

private:
  Value *convert(Instruction::CastOps op, Value *value, Type *lane) {
    return ir_.CreateCast(op, value, value->getType()->getWithNewType(lane));
  }
  Value *bitsOf(Value *number) {
    return convert(Instruction::BitCast, number,
                   ir_.getIntNTy(number->getType()->getScalarSizeInBits()));
  }

  Value *widened(Value *half) {
    if (Value *known = floats_.lookup(half))
      return known;
    return convert(Instruction::BitCast,
                   ir_.CreateShl(convert(Instruction::ZExt, bitsOf(half), ir_.getInt32Ty()), 16),
                   ir_.getFloatTy());
  }

  Value *upperHalfOf(Value *bits) {
    return convert(Instruction::BitCast,
                   convert(Instruction::Trunc, ir_.CreateLShr(bits, 16), ir_.getInt16Ty()),
                   ir_.getBFloatTy());
  }

  Value *rounded(Value *number) {
    constexpr unsigned justUnderHalf = 0x7fff;
    constexpr unsigned quietBit = 1U << 22;
    Value *bits = bitsOf(number);
    Value *isOdd = ir_.CreateAnd(ir_.CreateLShr(bits, 16), 1);
    Value *nearest =
        ir_.CreateAdd(ir_.CreateAdd(bits, ConstantInt::get(bits->getType(), justUnderHalf)), isOdd);
    Value *isNaN = ir_.CreateFCmpUNO(number, number);
    return upperHalfOf(ir_.CreateSelect(isNaN, ir_.CreateOr(bits, quietBit), nearest));
  }

  /// A float that rounds to the same 16 bits as the double: its last bit says whether any were
  /// lost.
  Value *roundedToOdd(Value *number) {
    Value *nearest = convert(Instruction::FPTrunc, number, ir_.getFloatTy());
    Value *back = bitsOf(convert(Instruction::FPExt, nearest, ir_.getDoubleTy()));
    Value *exact = bitsOf(number);
    Value *hasGrown = convert(Instruction::SExt, ir_.CreateICmpUGT(back, exact), ir_.getInt32Ty());
    Value *towardZero = ir_.CreateAdd(bitsOf(nearest), hasGrown);
    Value *isInexact = convert(Instruction::ZExt, ir_.CreateICmpNE(back, exact), ir_.getInt32Ty());
    return convert(Instruction::BitCast, ir_.CreateOr(towardZero, isInexact), ir_.getFloatTy());
  }

  void giveFloats(Instruction &choice) {
    const SmallVector<Use *> uses(make_pointer_range(choice.uses()));
    choice.mutateType(choice.getType()->getWithNewType(ir_.getFloatTy()));
    ir_.SetInsertPoint(*choice.getInsertionPointAfterDef());
    Value *half = upperHalfOf(bitsOf(&choice));
    floats_[half] = &choice;
    for (Use *use : uses)
      use->set(half);
  }

  void takeFloats(Instruction &choice) {
    // A phi may name a block twice, and must have one value for it.
    SmallDenseMap<std::pair<Value *, Instruction *>, Value *> made;
    const auto *phi = dyn_cast<PHINode>(&choice);
    for (Use &use : make_filter_range(choice.operands(), isBrain)) {
      Instruction *place = phi ? phi->getIncomingBlock(use)->getTerminator() : &choice;
      ir_.SetInsertPoint(place);
      Value *&number = made[{use, place}];
      number = number ? number : widened(use);
      use = number;
    }
  }

  Value *narrowing(Instruction &conversion) {
    Value *source = conversion.getOperand(0);
    const Type *from = source->getType()->getScalarType();
    if (!isBrain(&conversion))
      return from->isDoubleTy() && conversion.getType()->getScalarType()->isHalfTy()
                 ? ir_.CreateFPTrunc(roundedToOdd(source), conversion.getType())
                 : nullptr;
    if (from->isIntegerTy() && from->getIntegerBitWidth() <= 32)
      source = convert(cast<CastInst>(conversion).getOpcode(), source,
                       from->getIntegerBitWidth() <= 24 ? ir_.getFloatTy() : ir_.getDoubleTy());
    if (source->getType()->getScalarType()->isDoubleTy())
      source = roundedToOdd(source);
    return source->getType()->getScalarType()->isFloatTy() ? rounded(source) : nullptr;
  }

  /// Null if it stays.
  Value *spelledOut(Instruction &instruction) {
    if (instruction.getNumOperands() == 0 ||
        !(isBrain(&instruction) || isBrain(instruction.getOperand(0)) ||
          isa<FPTruncInst>(instruction)))
      return nullptr;
    ir_.SetInsertPoint(&instruction);
    Value *first = instruction.getOperand(0);
    Type *type = instruction.getType();
    if (isa<LoadInst>(instruction)) {
      Instruction *bits = instruction.clone();
      bits->mutateType(type->getWithNewType(ir_.getInt16Ty()));
      bits->dropUBImplyingAttrsAndMetadata(LLVMContext::MD_tbaa);
      return ir_.CreateBitCast(ir_.Insert(bits), type);
    }
    if (isa<StoreInst>(instruction))
      instruction.setOperand(0, bitsOf(first));
    if (isa<FPTruncInst, SIToFPInst, UIToFPInst>(instruction))
      return narrowing(instruction);
    if (isa<FPExtInst, FPToSIInst, FPToUIInst>(instruction))
      return ir_.CreateCast(cast<CastInst>(instruction).getOpcode(), widened(first), type);
    if (instruction.getOpcode() == Instruction::FNeg)
      return ir_.CreateBitCast(ir_.CreateXor(bitsOf(first), 0x8000), type);
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!isa<BinaryOperator, FCmpInst>(instruction) && !(call && mayComputeAsFloat(*call)))
      return nullptr;
    SmallVector<Value *, 3> in;
    for (Value *operand : make_filter_range(instruction.operand_values(), isBrain))
      in.push_back(widened(operand));
    if (const auto *test = dyn_cast<FCmpInst>(&instruction))
      return ir_.CreateFCmp(test->getPredicate(), in[0], in[1]);
    return rounded(call ? ir_.CreateIntrinsic(in[0]->getType(), call->getIntrinsicID(), in)
                        : ir_.CreateNAryOp(instruction.getOpcode(), in));
  }

  Function &function_;
  IRBuilder<> ir_;
  /// For the casts that give the uses of a choice their old type: the choice.
  DenseMap<const Value *, Value *> floats_;
};

} // namespace

void spellOutHalfRoundings(Function &function) { Speller(function).run(); }

} // namespace lanewise::jit
