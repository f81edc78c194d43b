// C leaves the rounding of (a + bi) / (c + di) to the library. The strict forms here round as that
// of GCC 12 and later does, which Clang uses on Linux too.
//
//     floats       the textbook formula in doubles, in which nothing can overflow
//     doubles      Smith's method (1962), which divides by the larger part of the divisor first
//     relaxed      a product with the divisor's inverse
//
// Each tests whether its numbers were too extreme for it, and then calls the library after all.
#include "jit/optimize/number_types.hpp"

#include "vectorize/report/call_hint.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <array>

using namespace llvm;

namespace lanewise::jit {
namespace {

using Parts = std::array<Value *, 4>;

struct Quotient {
  std::array<Value *, 2> parts;
  Value *needsLibrary;
};

class Divider {
public:
  explicit Divider(CallInst &call) : ir_(&call), type_(call.getArgOperand(0)->getType()) {}

  Quotient inDoubles(Parts parts) {
    for (Value *&part : parts)
      part = ir_.CreateFPExt(part, ir_.getDoubleTy());
    const auto [a, b, c, d] = parts;
    Value *square = sumOfProducts(Instruction::FAdd, {c, c, d, d});
    const auto scaled = [&](Value *sum) {
      return ir_.CreateFPTrunc(ir_.CreateFDiv(sum, square), type_);
    };
    Value *real = scaled(sumOfProducts(Instruction::FAdd, {a, c, b, d}));
    Value *imaginary = scaled(sumOfProducts(Instruction::FSub, {b, c, a, d}));
    Value *lacksReal = ir_.CreateFCmpUNO(real, real);
    return {{real, imaginary}, ir_.CreateAnd(lacksReal, ir_.CreateFCmpUNO(imaginary, imaginary))};
  }

  Quotient bySmith(const Parts &parts) {
    const auto [a, b, c, d] = parts;
    Value *sizeOfReal = magnitudeOf(c);
    Value *swaps = ir_.CreateICmpSLT(sizeOfReal, magnitudeOf(d));
    const auto inOrder = [&](Value *first, Value *second) {
      return std::array{ir_.CreateSelect(swaps, second, first),
                        ir_.CreateSelect(swaps, first, second)};
    };
    const auto [large, small] = inOrder(c, d);
    const auto [first, second] = inOrder(a, b);
    Value *ratio = ir_.CreateFDiv(small, large);
    Value *divisor = ir_.CreateFAdd(ir_.CreateFMul(small, ratio), large);
    Value *real = ir_.CreateFDiv(ir_.CreateFAdd(ir_.CreateFMul(second, ratio), first), divisor);
    const auto [minuend, subtrahend] = inOrder(second, ir_.CreateFMul(first, ratio));
    Value *imaginary = ir_.CreateFDiv(ir_.CreateFSub(minuend, subtrahend), divisor);

    // Within these bounds, no step overflows or underflows.
    constexpr int modest = 200;
    Value *isExtreme = isBeyond(magnitudeOf(large), modest);
    for (Value *part : {small, a, b}) {
      Value *size = magnitudeOf(part);
      Value *isNotZero = ir_.CreateIsNotNull(size);
      isExtreme = ir_.CreateOr(isExtreme, ir_.CreateAnd(isNotZero, isBeyond(size, modest)));
    }
    return {{real, imaginary}, isExtreme};
  }

  Quotient byInverse(const Parts &parts) {
    const auto [a, b, c, d] = parts;
    Value *square = sumOfProducts(Instruction::FAdd, {c, c, d, d});
    Value *scale = ir_.CreateFDiv(ConstantFP::get(type_, 1), square);
    // In this order, a product overflows only if the quotient is huge.
    const auto scaled = [&](Value *part) {
      return ir_.CreateArithmeticFence(ir_.CreateFMul(part, scale), type_);
    };
    Value *e = scaled(c);
    Value *f = scaled(d);
    Value *real = sumOfProducts(Instruction::FAdd, {a, e, b, f});
    Value *imaginary = sumOfProducts(Instruction::FSub, {b, e, a, f});
    // One test finds a square that has overflowed or underflowed, and the NaNs that need a repair.
    Value *larger = ir_.CreateArithmeticFence(ir_.CreateFAdd(square, scale), type_);
    return {{real, imaginary}, ir_.CreateFCmpUNO(ir_.CreateFSub(larger, larger), real)};
  }

private:
  Value *sumOfProducts(Instruction::BinaryOps sum, const Parts &factors) {
    Value *first = ir_.CreateFMul(factors[0], factors[1]);
    return ir_.CreateBinOp(sum, first, ir_.CreateFMul(factors[2], factors[3]));
  }

  Value *bitsOf(Value *number) {
    return ir_.CreateBitCast(number, ir_.getIntNTy(type_->getScalarSizeInBits()));
  }
  Value *magnitudeOf(Value *number) {
    return ir_.CreateAnd(bitsOf(number), APInt::getSignedMaxValue(type_->getScalarSizeInBits()));
  }

  /// Whether the bits are not those of a number from 2^-exponent to 2^exponent.
  Value *isBeyond(Value *bits, int exponent) {
    const auto power = [&](int of) {
      return scalbn(APFloat::getOne(type_->getFltSemantics()), of, RoundingMode::TowardZero)
          .bitcastToAPInt();
    };
    return ir_.CreateICmpUGT(ir_.CreateSub(bits, ir_.getInt(power(-exponent))),
                             ir_.getInt(power(exponent) - power(-exponent)));
  }

  IRBuilder<> ir_;
  Type *type_;
};

/// Whether it has the form that Clang gives it: four parts in, and a pair out.
bool dividesPairs(const CallInst &call) {
  const StringRef name = call.getCalledFunction()->getName();
  Type *part = name == "__divsc3" ? Type::getFloatTy(call.getContext())
                                  : Type::getDoubleTy(call.getContext());
  return (name == "__divsc3" || name == "__divdc3") && call.arg_size() == 4 &&
         !call.isMustTailCall() &&
         all_of(call.args(), [&](const Use &argument) { return argument->getType() == part; }) &&
         is_contained<Type *>({FixedVectorType::get(part, 2), StructType::get(part, part)},
                              call.getType());
}

void spellOut(CallInst &call, bool isRelaxed) {
  Parts parts{};
  copy(call.args(), parts.begin());
  Divider divider(call);
  const auto strictly = [&] {
    return parts[0]->getType()->isFloatTy() ? divider.inDoubles(parts) : divider.bySmith(parts);
  };
  const Quotient quotient = isRelaxed ? divider.byInverse(parts) : strictly();

  BasicBlock *usual = call.getParent();
  Instruction *rare =
      SplitBlockAndInsertIfThen(quotient.needsLibrary, &call, /*Unreachable=*/false,
                                MDBuilder(call.getContext()).createUnlikelyBranchWeights());
  IRBuilder<> mend(rare);
  mend.SetCurrentDebugLocation(call.getDebugLoc());
  Value *mended = mend.Insert(call.clone());
  const bool isVector = call.getType()->isVectorTy();
  IRBuilder<> join(&call);
  std::array<PHINode *, 2> joined{};
  for (const auto [index, part] : enumerate(quotient.parts)) {
    joined[index] = join.CreatePHI(part->getType(), 2);
    joined[index]->addIncoming(part, usual);
    joined[index]->addIncoming(isVector ? mend.CreateExtractElement(mended, index)
                                        : mend.CreateExtractValue(mended, index),
                               rare->getParent());
  }
  Value *pair = PoisonValue::get(call.getType());
  for (const auto [index, part] : enumerate(joined))
    pair = isVector ? join.CreateInsertElement(pair, part, index)
                    : join.CreateInsertValue(pair, part, index);
  call.replaceAllUsesWith(pair);
  call.eraseFromParent();
}

} // namespace

void spellOutComplexQuotients(Function &function, bool isRelaxed) {
  if (function.hasFnAttribute(Attribute::StrictFP))
    return;
  SmallVector<CallInst *> quotients;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && vectorize::isComplexArithmetic(*call) &&
        call->getCalledFunction()->isDeclaration() &&
        none_of(call->args(),
                [](const Use &argument) { return argument->getType()->isPointerTy(); })) {
      // Clang does not say so, and then no load or store could move past a product.
      call->setDoesNotAccessMemory();
      call->setDoesNotThrow();
      call->addFnAttr(Attribute::WillReturn);
      if (dividesPairs(*call))
        quotients.push_back(call);
    }
  for (CallInst *call : quotients)
    spellOut(*call, isRelaxed);
}

} // namespace lanewise::jit
