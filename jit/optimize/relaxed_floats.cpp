// Sums and products may be regrouped and fused. Quotients, roots and powers get only the freedoms
// that hold at zero, at infinity and for subnormal numbers. These rewrites would not:
//
//     1 / sqrt(x)    =>   an estimate and a Newton step      NaN at zero and at infinity
//     x / d          =>   x * (1 / d)                        infinite if d is subnormal
//     x / sqrt(x)    =>   sqrt(x)                            a number at zero
//     pow(x, -1.5)   =>   sqrt(x) / (x * x), as a product    NaN at zero and at infinity
#include "jit/optimize/relaxed_floats.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::jit {
namespace {

bool isRegroupable(const CallBase &call) {
  return is_contained({Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::fabs, Intrinsic::minnum,
                       Intrinsic::maxnum, Intrinsic::minimum, Intrinsic::maximum,
                       Intrinsic::minimumnum, Intrinsic::maximumnum, Intrinsic::vector_reduce_fadd,
                       Intrinsic::vector_reduce_fmul},
                      call.getIntrinsicID());
}

FastMathFlags freedomsOf(const Instruction &instruction) {
  FastMathFlags regrouping;
  regrouping.setAllowReassoc();
  regrouping.setAllowContract();
  regrouping.setNoSignedZeros();
  const APFloat *number = nullptr;
  if (instruction.getOpcode() == Instruction::FDiv) {
    // LLVM takes the reciprocal of a constant only if that is a normal number.
    if (!match(instruction.getOperand(1), m_APFloat(number)) || !number->isNormal())
      return {};
    regrouping.setAllowReciprocal();
    return regrouping;
  }
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || isRegroupable(*call))
    return regrouping;
  // A natural power is a product.
  FastMathFlags flags;
  flags.setApproxFunc(match(call, m_Intrinsic<Intrinsic::pow>(m_Value(), m_APFloat(number))) &&
                      number->isInteger() && !number->isNegative());
  return flags;
}

} // namespace

PreservedAnalyses RelaxFloatsPass::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  function.addFnAttr("reciprocal-estimates", "none");
  for (Instruction &instruction : instructions(function))
    if (isa<FPMathOperator>(instruction))
      instruction.setFastMathFlags(freedomsOf(instruction));
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace lanewise::jit
