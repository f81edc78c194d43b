// Intrinsics that LLVM 22's InstCombine folds wrongly. Each gets a form that it has no rule for.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

//     ldexp(x, n)        =>        ldexp(fence(x), n)
//
// Two in a row become one, whose exponent may wrap and which rounds a subnormal only once.
bool fenceScaling(Instruction &instruction, Destination /*destination*/) {
  return asIntrinsic(instruction, Intrinsic::ldexp) && !isa<Constant>(instruction.getOperand(0)) &&
         fence(instruction.getOperandUse(0));
}

//     reduce.mul(<a, b, c>)        =>        a * b * c
//
// A product of lanes that are 0 or -1 is taken to be 0 or 1, however many there are.
bool expandOddProduct(Instruction &instruction, Destination /*destination*/) {
  if (!asIntrinsic(instruction, Intrinsic::vector_reduce_mul) ||
      lengthOf(instruction.getOperand(0)) % 2 == 0)
    return false;
  IRBuilder<> build(&instruction);
  Value *vector = instruction.getOperand(0);
  Value *product = build.CreateExtractElement(vector, std::uint64_t{0});
  for (unsigned lane = 1; lane < lengthOf(vector); ++lane)
    product = build.CreateMul(product, build.CreateExtractElement(vector, lane));
  return replace(instruction, product);
}

//     fshl(a, b, <0, 8>)        =>        <a[0], fshl(a, b, <1, 8>)[1]>
//
// Where `a` is zero or unused, this becomes `b >> (width - count)`, which is poison for a count of
// 0.
bool separateZeroCounts(Instruction &instruction, Destination /*destination*/) {
  const bool isLeft = asIntrinsic(instruction, Intrinsic::fshl);
  if ((!isLeft && !asIntrinsic(instruction, Intrinsic::fshr)) || lengthOf(&instruction) == 1)
    return false;
  const auto *given = dyn_cast<Constant>(instruction.getOperand(2));
  if (!given || isa<ConstantExpr>(given) || given->getSplatValue())
    return false;
  const unsigned length = lengthOf(&instruction);
  SmallVector<Constant *> counts;
  SmallVector<int> lanes;
  for (unsigned lane = 0; lane < length; ++lane) {
    Constant *count = given->getAggregateElement(lane);
    const auto *number = dyn_cast<ConstantInt>(count);
    const bool isZero = number && number->getValue().urem(number->getBitWidth()) == 0;
    counts.push_back(isZero ? ConstantInt::get(count->getType(), 1) : count);
    lanes.push_back(static_cast<int>(isZero ? length + lane : lane));
  }
  if (ConstantVector::get(counts) == given || instruction.getType()->getScalarSizeInBits() == 1)
    return false;
  IRBuilder<> build(&instruction);
  Instruction *shift = build.Insert(instruction.clone());
  shift->setOperand(2, ConstantVector::get(counts));
  return replace(instruction,
                 build.CreateShuffleVector(shift, instruction.getOperand(isLeft ? 0 : 1), lanes));
}

//     ctlz.i24(x)        =>        ctlz.i32(x << 8 | 0xff)
//
// One rule takes `count ^ (width - 1)` for a subtraction, which it is only if the width is a power
// of two.
bool widenOddLeadingZeros(Instruction &instruction, Destination /*destination*/) {
  const unsigned bits = instruction.getType()->getScalarSizeInBits();
  if (!asIntrinsic(instruction, Intrinsic::ctlz) || isPowerOf2_32(bits))
    return false;
  IRBuilder<> build(&instruction);
  const unsigned whole = bit_ceil(bits);
  Value *wide =
      build.CreateZExt(instruction.getOperand(0), instruction.getType()->getWithNewBitWidth(whole));
  wide = build.CreateOr(build.CreateShl(wide, whole - bits),
                        APInt::getLowBitsSet(whole, whole - bits));
  return replace(instruction, build.CreateTrunc(build.CreateBinaryIntrinsic(Intrinsic::ctlz, wide,
                                                                            build.getTrue()),
                                                instruction.getType()));
}

} // namespace lanewise::vectorize
