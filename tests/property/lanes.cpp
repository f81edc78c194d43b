#include "tests/property/lanes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace lanewise::property {
namespace {

[[noreturn]] void unknown(const Instruction &instruction) {
  std::string text;
  raw_string_ostream(text) << instruction;
  throw std::logic_error("the evaluator does not know" + text);
}

Lane unless(bool isPoison, const APInt &value) { return isPoison ? Lane() : value; }

using Checked = APInt (APInt::*)(const APInt &, bool &) const;

Lane wrapping(const Instruction &operation, const APInt &a, const APInt &b, Checked asSigned,
              Checked asUnsigned) {
  bool signedWrap = false;
  bool unsignedWrap = false;
  const APInt value = (a.*asSigned)(b, signedWrap);
  std::ignore = (a.*asUnsigned)(b, unsignedWrap);
  return unless((signedWrap && operation.hasNoSignedWrap()) ||
                    (unsignedWrap && operation.hasNoUnsignedWrap()),
                value);
}

Lane ofBinary(const Instruction &operation, const APInt &a, const APInt &b) {
  if (operation.isShift() && b.uge(a.getBitWidth()))
    return {};
  switch (operation.getOpcode()) {
  case Instruction::Add:
    return wrapping(operation, a, b, &APInt::sadd_ov, &APInt::uadd_ov);
  case Instruction::Sub:
    return wrapping(operation, a, b, &APInt::ssub_ov, &APInt::usub_ov);
  case Instruction::Mul:
    return wrapping(operation, a, b, &APInt::smul_ov, &APInt::umul_ov);
  case Instruction::Shl:
    return wrapping(operation, a, b, &APInt::sshl_ov, &APInt::ushl_ov);
  case Instruction::LShr:
    return unless(operation.isExact() && a.lshr(b).shl(b) != a, a.lshr(b));
  case Instruction::AShr:
    return unless(operation.isExact() && a.ashr(b).shl(b) != a, a.ashr(b));
  case Instruction::UDiv:
    return unless(operation.isExact() && !a.urem(b).isZero(), a.udiv(b));
  case Instruction::SDiv:
    return unless(operation.isExact() && !a.srem(b).isZero(), a.sdiv(b));
  case Instruction::And:
    return a & b;
  case Instruction::Or:
    return unless(cast<PossiblyDisjointInst>(operation).isDisjoint() && a.intersects(b), a | b);
  case Instruction::Xor:
    return a ^ b;
  case Instruction::FAdd:
    return (asFloat(a) + asFloat(b)).bitcastToAPInt();
  case Instruction::FSub:
    return (asFloat(a) - asFloat(b)).bitcastToAPInt();
  case Instruction::FMul:
    return (asFloat(a) * asFloat(b)).bitcastToAPInt();
  case Instruction::FDiv:
    return (asFloat(a) / asFloat(b)).bitcastToAPInt();
  default:
    unknown(operation);
  }
}

Lane ofCast(const Instruction &cast, const APInt &a) {
  const unsigned bits = cast.getType()->getScalarSizeInBits();
  switch (cast.getOpcode()) {
  case Instruction::Trunc:
    return unless((cast.hasNoSignedWrap() && !a.isSignedIntN(bits)) ||
                      (cast.hasNoUnsignedWrap() && !a.isIntN(bits)),
                  a.trunc(bits));
  case Instruction::ZExt:
    return unless(cast.hasNonNeg() && a.isNegative(), a.zext(bits));
  case Instruction::SExt:
    return a.sext(bits);
  default:
    unknown(cast);
  }
}

Lane ofIntrinsic(const IntrinsicInst &call, ArrayRef<APInt> in) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::smin:
    return APIntOps::smin(in[0], in[1]);
  case Intrinsic::smax:
    return APIntOps::smax(in[0], in[1]);
  case Intrinsic::umin:
    return APIntOps::umin(in[0], in[1]);
  case Intrinsic::umax:
    return APIntOps::umax(in[0], in[1]);
  case Intrinsic::abs:
    return unless(in[1].isOne() && in[0].isMinSignedValue(), in[0].abs());
  case Intrinsic::fabs:
    return abs(asFloat(in[0])).bitcastToAPInt();
  case Intrinsic::arithmetic_fence:
    return in[0];
  case Intrinsic::fmuladd: {
    APFloat sum = asFloat(in[0]);
    sum.fusedMultiplyAdd(asFloat(in[1]), asFloat(in[2]), APFloat::rmNearestTiesToEven);
    return sum.bitcastToAPInt();
  }
  default:
    if (!call.getCalledFunction()->getName().contains(".psign."))
      unknown(call);
    return in[1].isNegative() ? -in[0] : in[0] * !in[1].isZero();
  }
}

Lane ofValues(const Instruction &instruction, ArrayRef<APInt> in) {
  if (const auto *compare = dyn_cast<ICmpInst>(&instruction))
    return APInt(1, ICmpInst::compare(in[0], in[1], compare->getPredicate()));
  if (const auto *compare = dyn_cast<FCmpInst>(&instruction))
    return APInt(1, FCmpInst::compare(asFloat(in[0]), asFloat(in[1]), compare->getPredicate()));
  if (instruction.getOpcode() == Instruction::FNeg)
    return neg(asFloat(in[0])).bitcastToAPInt();
  if (instruction.isBinaryOp())
    return ofBinary(instruction, in[0], in[1]);
  if (instruction.isCast())
    return ofCast(instruction, in[0]);
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return ofIntrinsic(*call, in);
  unknown(instruction);
}

} // namespace

APFloat asFloat(const APInt &bits) {
  return {bits.getBitWidth() == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble(), bits};
}

Lane computeLane(const Instruction &instruction, ArrayRef<Lane> operands) {
  if (isa<SelectInst>(instruction))
    return operands[0] ? operands[operands[0]->isOne() ? 1 : 2] : Lane();
  if (instruction.isIntDivRem()) {
    const bool mayOverflow = instruction.getOpcode() == Instruction::SDiv &&
                             (!operands[0] || operands[0]->isMinSignedValue());
    if (!operands[1] || operands[1]->isZero() || (mayOverflow && operands[1]->isAllOnes()))
      throw UndefinedBehaviour("a division may trap");
  }
  if (!all_of(operands, std::mem_fn(&Lane::has_value)))
    return {};
  auto values = map_to_vector<4>(operands, [](const Lane &lane) { return *lane; });
  Lane result = ofValues(instruction, values);
  if (!isa<FPMathOperator>(instruction) || !instruction.hasNoNaNs())
    return result;
  if (instruction.getType()->isFPOrFPVectorTy())
    values.push_back(*result);
  return unless(any_of(values, [](const APInt &bits) { return asFloat(bits).isNaN(); }), *result);
}

APInt combine(unsigned reduction, const APInt &total, const APInt &term) {
  switch (reduction) {
  case Intrinsic::vector_reduce_add:
    return total + term;
  case Intrinsic::vector_reduce_mul:
    return total * term;
  case Intrinsic::vector_reduce_and:
    return total & term;
  case Intrinsic::vector_reduce_or:
    return total | term;
  case Intrinsic::vector_reduce_xor:
    return total ^ term;
  case Intrinsic::vector_reduce_smin:
    return APIntOps::smin(total, term);
  case Intrinsic::vector_reduce_umax:
    return APIntOps::umax(total, term);
  default:
    throw std::logic_error("the evaluator does not know " +
                           Intrinsic::getBaseName(reduction).str());
  }
}

} // namespace lanewise::property
