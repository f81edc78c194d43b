// The operations whose results follow a line only up to some iteration: comparisons, clamps,
// extensions and divisions. Each gives its line and that limit.
#include "vectorize/normalize/lines.hpp"
#include "vectorize/normalize/usual_outcome.hpp"

#include <llvm/IR/PatternMatch.h>

#include <utility>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

Lines::Found Lines::ofComparison(ICmpInst &test, const Line &left, const Line &right) {
  const auto whileIs = [&](bool outcome) {
    return limits_.whileTrue(outcome ? test.getPredicate() : test.getInversePredicate(), left,
                             right);
  };
  const auto usual = usualOutcome(body_, test, left.step - right.step);
  if (!usual && left.isFixed() && right.isFixed())
    return ofFixed(test, {left, right});
  auto &ir = limits_.ir;
  Course course;
  if (usual) {
    course = *ofInvariant(ir.getInt1(*usual));
    course.limit = whileIs(*usual);
  } else {
    Value *start = limits_.startOf(left);
    Value *now = ir.CreateFreeze(ir.CreateICmp(test.getPredicate(), start, limits_.startOf(right)));
    Value *whileTrue = whileIs(true);
    course = {.line = {now}, .limit = ir.CreateSelect(now, whileTrue, whileIs(false))};
  }
  course.bends = true;
  return course;
}

Lines::Found Lines::ofSelect(SelectInst &choice) {
  const Found condition = courseOf(choice.getCondition());
  if (!condition || !condition->line.isFixed())
    return std::nullopt;
  if (const auto outcome = condition->line.constant()) {
    Value *arm = choice.getOperand(*outcome ? 1 : 2);
    const Found taken = courseOf(arm);
    return taken ? Found(Course{.line = taken->line, .premises = {choice.getCondition(), arm}})
                 : std::nullopt;
  }
  const Found first = courseOf(choice.getTrueValue());
  const Found second = courseOf(choice.getFalseValue());
  if (!first || !second || first->line.step != second->line.step || !first->line.isExact ||
      !second->line.isExact || (choice.getType()->isPointerTy() && !first->line.isFixed()))
    return std::nullopt;
  Found course = ofFixed(choice, {condition->line, first->line, second->line});
  course->line.step = first->line.step;
  course->premises.assign(choice.op_begin(), choice.op_end());
  course->limit = limits_.unlimited();
  return course;
}

Lines::Found Lines::ofClamp(IntrinsicInst &call, ArrayRef<Line> operands) {
  if (operands.size() != 2 || operands[0].isFixed() == operands[1].isFixed())
    return std::nullopt;
  const unsigned moving = operands[0].isFixed() ? 1 : 0;
  Course course{.line = operands[moving], .bends = true};
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&call)) {
    course.limit = limits_.whileTrue(CmpInst::getNonStrictPredicate(extreme->getPredicate()),
                                     course.line, operands[1 - moving]);
  } else if (call.getIntrinsicID() == Intrinsic::abs) {
    course.limit =
        limits_.whileTrue(CmpInst::ICMP_SGE, course.line, {Constant::getNullValue(call.getType())});
  } else if (call.getIntrinsicID() == Intrinsic::usub_sat) {
    course.line = *sum(operands[0], scaled(operands[1], -1));
    course.limit = limits_.whileTrue(CmpInst::ICMP_UGE, operands[0], operands[1]);
  } else {
    return std::nullopt;
  }
  return course;
}

/// Any wide line with the right low bits will do while it is within the narrow type's range. So the
/// offset is extended by itself, and x[i] stays parallel to x[i + 1].
Lines::Found Lines::ofExtension(Instruction &cast, Line narrow) {
  const unsigned bits = narrow.bits();
  constexpr unsigned smallOffsetBits = 8;
  if (bits < 8)
    return std::nullopt;
  if (bits < 32 || !isIntN(smallOffsetBits, narrow.offset))
    narrow = {limits_.startOf(narrow), 0, narrow.step, narrow.isExact};
  const bool isSigned = isa<SExtInst>(cast);
  Line wide = narrow;
  wide.base = limits_.shared(limits_.ir.CreateIntCast(narrow.base, cast.getType(), isSigned));
  const APInt low =
      isSigned ? APInt::getSignedMinValue(bits).sext(wide.bits()) : APInt::getZero(wide.bits());

  if (maxUIntN(bits) / std::max<std::int64_t>(std::abs(narrow.step), 1) < shortPeriod)
    return std::nullopt;
  return Course{.line = wide,
                .limit = limits_.whileWithin(wide, low, low + maxUIntN(bits)),
                .bends = bits < 32};
}

Lines::Found Lines::ofShift(Instruction &shift, const Line &value) {
  const APInt *count = nullptr;
  if (!match(&shift, m_Shr(m_Value(), m_APInt(count))) || value.step == 0 ||
      count->ugt(countr_zero(static_cast<std::uint64_t>(value.step))))
    return std::nullopt;
  const APInt low = shift.isArithmeticShift() ? APInt::getSignedMinValue(value.bits())
                                              : APInt::getZero(value.bits());
  Value *start = limits_.ir.CreateBinOp(cast<BinaryOperator>(shift).getOpcode(),
                                        limits_.startOf(value), shift.getOperand(1));
  return Course{.line = {limits_.shared(start), 0, value.step >> count->getZExtValue()},
                .limit = limits_.whileWithin(value, low, low - 1)};
}

Lines::Found Lines::ofRemainder(Instruction &instruction, const Line &value, const Line &divisor) {
  const unsigned opcode = instruction.getOpcode();
  if (opcode == Instruction::And && value.isFixed() && !divisor.isFixed())
    return ofRemainder(instruction, divisor, value);
  // Long steps wrap too often.
  constexpr std::int64_t longStep = 4;
  const auto constant = divisor.constant();
  if (!is_contained({Instruction::And, Instruction::URem, Instruction::SRem}, opcode) ||
      !divisor.isFixed() || std::abs(value.step) > longStep ||
      (constant && !value.isFixed() &&
       (std::cmp_less_equal(*constant, shortPeriod) ||
        (opcode == Instruction::And && !isMask_64(*constant)))))
    return std::nullopt;

  const Division parts = opcode == Instruction::And
                             ? limits_.keepLowBits(value, divisor)
                             : limits_.divide(value, divisor, opcode == Instruction::SRem);
  return Course{.line = {parts.remainder, 0, value.step},
                .limit = parts.limit,
                .bends = !value.isFixed() && constant != std::int64_t{UINT32_MAX} &&
                         !wrapsOften(instruction)};
}

bool Lines::wrapsOften(Instruction &remainder) const {
  Value *dividend = remainder.getOperand(0);
  Value *divisor = remainder.getOperand(1);
  const auto isQuotient = [&](const User *user) {
    return match(user, m_IDiv(m_Value(), m_Specific(divisor))) && body_.contains(user);
  };
  if (isa<Constant>(divisor) || isCloseToEnd(body_, divisor) ||
      any_of(divisor->users(), isQuotient))
    return false;
  match(dividend, m_Trunc(m_Value(dividend)));
  return isa<PHINode>(dividend) &&
         !body_.feeds(&remainder, [&](const Use &use) { return use.getUser() == dividend; });
}

/// A quotient stands still until the remainder wraps.
Lines::Found Lines::ofQuotient(Instruction &division, const Line &value, const Line &divisor) {
  const auto constant = divisor.constant();
  if (!divisor.isFixed() || std::abs(value.step) > 1 ||
      (constant && !value.isFixed() && std::cmp_less_equal(*constant, shortPeriod)))
    return std::nullopt;
  const Division parts = limits_.divide(value, divisor, division.getOpcode() == Instruction::SDiv);
  return Course{.line = {parts.quotient}, .limit = parts.limit, .bends = !value.isFixed()};
}

} // namespace lanewise::vectorize
