// Operations on rare types that LLVM 22's back end expands wrongly, or not at all.
#include "vectorize/workarounds/faults.hpp"

using namespace llvm;

namespace lanewise::vectorize {

//     (float)x        =>        |x| >= 2^128 ? infinity : (float)x
//
// The expansion for integers of more than 128 bits lets the exponent overflow into the sign.
bool boundHugeConversion(Instruction &instruction, Destination /*destination*/) {
  if (!isa<UIToFPInst, SIToFPInst>(instruction))
    return false;
  Value *integer = instruction.getOperand(0);
  Type *real = instruction.getType();
  const unsigned bits = integer->getType()->getScalarSizeInBits();
  const unsigned most = APFloat::semanticsMaxExponent(real->getScalarType()->getFltSemantics()) + 1;
  if (bits <= std::max(most, 128U))
    return false;
  IRBuilder<> build(&instruction);
  Value *infinity = ConstantFP::getInfinity(real);
  if (isa<SIToFPInst>(instruction)) {
    infinity = build.CreateSelect(build.CreateIsNeg(integer),
                                  ConstantFP::getInfinity(real, /*Negative=*/true), infinity);
    integer = build.CreateBinaryIntrinsic(Intrinsic::abs, integer, build.getFalse());
  }
  return replace(instruction,
                 build.CreateSelect(build.CreateIsNotNull(build.CreateLShr(integer, most)),
                                    infinity, build.Insert(instruction.clone())));
}

// The `minimum` and `maximum` of 128-bit floats end the process. Of two equal numbers, the bits
// tell which zero to take.
bool expandQuadExtreme(Instruction &instruction, Destination /*destination*/) {
  const bool isMaximum = asIntrinsic(instruction, Intrinsic::maximum);
  Type *real = instruction.getType();
  if ((!isMaximum && !asIntrinsic(instruction, Intrinsic::minimum)) ||
      !real->getScalarType()->isFP128Ty())
    return false;
  IRBuilder<> build(&instruction);
  Value *left = instruction.getOperand(0);
  Value *right = instruction.getOperand(1);
  Type *bits = real->getWithNewType(build.getInt128Ty());
  Value *tie = build.CreateBinOp(isMaximum ? Instruction::And : Instruction::Or,
                                 build.CreateBitCast(left, bits), build.CreateBitCast(right, bits));
  Value *result = build.CreateSelect(
      build.CreateFCmp(isMaximum ? CmpInst::FCMP_OGT : CmpInst::FCMP_OLT, left, right), left,
      right);
  result =
      build.CreateSelect(build.CreateFCmpOEQ(left, right), build.CreateBitCast(tie, real), result);
  return replace(instruction, build.CreateSelect(build.CreateFCmpUNO(left, right),
                                                 ConstantFP::getQNaN(real), result));
}

//     ldexp(halves, n)        =>        (half)ldexp((float)halves, n)
//
// With AVX-512, the exponents' bits are taken for floats. A float holds any result exactly that
// does not overflow or vanish as a half.
bool widenHalfScaling(Instruction &instruction, Destination /*destination*/) {
  Type *halves = instruction.getType();
  if (!asIntrinsic(instruction, Intrinsic::ldexp) || !halves->isVectorTy() ||
      !halves->getScalarType()->isHalfTy())
    return false;
  IRBuilder<> build(&instruction);
  Value *exponents = instruction.getOperand(1);
  if (exponents->getType()->getScalarSizeInBits() < 32)
    exponents = build.CreateSExt(exponents, exponents->getType()->getWithNewBitWidth(32));
  Value *floats =
      build.CreateFPExt(instruction.getOperand(0), halves->getWithNewType(build.getFloatTy()));
  return replace(instruction, build.CreateFPTrunc(build.CreateLdexp(floats, exponents), halves));
}

} // namespace lanewise::vectorize
