//     fmuladd(a, b, c)        =>        a * b + c
//
// LLVM folds one with constant operands as if it were fused, even for a CPU that cannot fuse. The
// result would then depend on which loops the passes happen to unroll.
#include "vectorize/workarounds/faults.hpp"

using namespace llvm;

namespace lanewise::vectorize {

bool splitMultiplyAdd(Instruction &instruction, Destination /*destination*/) {
  const IntrinsicInst *call = asIntrinsic(instruction, Intrinsic::fmuladd);
  if (!call)
    return false;
  IRBuilder<> build(&instruction);
  build.setFastMathFlags(call->getFastMathFlags());
  Value *product = build.CreateFMul(call->getArgOperand(0), call->getArgOperand(1));
  return replace(instruction, build.CreateFAdd(product, call->getArgOperand(2)));
}

} // namespace lanewise::vectorize
