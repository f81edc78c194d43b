#include "vectorize/target/float_risks.hpp"

#include "vectorize/plan/plan.hpp"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

FloatRisk riskOfIntrinsic(Intrinsic::ID id) {
  switch (id) {
  case Intrinsic::sqrt:
  case Intrinsic::powi:
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return FloatRisk::Arithmetic;
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
  case Intrinsic::minimum:
  case Intrinsic::maximum:
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum:
    return FloatRisk::Ordering;
  case Intrinsic::lrint:
  case Intrinsic::llrint:
  case Intrinsic::lround:
  case Intrinsic::llround:
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
  case Intrinsic::ldexp:
    return FloatRisk::Conversion;
  default:
    return FloatRisk::None;
  }
}

/// `code` is a comparison's predicate or a call's intrinsic.
FloatRisk riskOf(unsigned opcode, unsigned code) {
  switch (opcode) {
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv:
  case Instruction::FRem:
  case Instruction::FPTrunc:
    return FloatRisk::Arithmetic;
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return FloatRisk::Conversion;
  case Instruction::FCmp: {
    const auto predicate = static_cast<CmpInst::Predicate>(code);
    return CmpInst::getSwappedPredicate(predicate) == predicate ? FloatRisk::None
                                                                : FloatRisk::Ordering;
  }
  case Instruction::Call:
    return riskOfIntrinsic(code);
  default:
    return FloatRisk::None;
  }
}

} // namespace

FloatRisk riskOf(const Recipe &recipe) {
  if (recipe.is(Op::Compare) && CmpInst::isFPPredicate(recipe.predicate()))
    return riskOf(Instruction::FCmp, recipe.details.code);
  return riskOf(recipe.is(Op::Intrinsic) ? Instruction::Call : infoOf(recipe.op()).instruction,
                recipe.details.code);
}

FloatRisk riskOf(const Instruction &instruction) {
  if (const auto *compare = dyn_cast<FCmpInst>(&instruction))
    return riskOf(Instruction::FCmp, compare->getPredicate());
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return riskOf(instruction.getOpcode(), call ? call->getIntrinsicID() : Intrinsic::not_intrinsic);
}

} // namespace lanewise::vectorize
