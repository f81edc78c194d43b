// The operations whose results follow a line only up to some iteration: comparisons, clamps,
// extensions and divisions. Each gives its line and that limit.
#include "vectorize/loop/reshape/courses.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

Course until(Recipe *limit, const Line &line, std::string_view name = technique::splitRange) {
  return {line, {{limit, name}}};
}

/// Whether two numbers of iterations differ by no more than a border is wide. Their low bits
/// decide, so that it does not matter how they were extended.
bool areNear(ScalarEvolution &evolution, const SCEV *first, const SCEV *second) {
  constexpr std::int64_t widestBorder = 8;
  Type *type = Type::getInt32Ty(evolution.getContext());
  const auto gap =
      constantOf(evolution.getMinusSCEV(evolution.getTruncateOrSignExtend(first, type),
                                        evolution.getTruncateOrSignExtend(second, type)));
  return gap && std::abs(*gap) <= widestBorder;
}

} // namespace

bool Courses::isNearEnd(const SCEV *iteration, const SCEV *count) const {
  if (!count || areNear(evolution_, iteration, count))
    return count != nullptr;
  if (const auto [constant, rest] = splitConstant(evolution_, count); constant != 0)
    return isNearEnd(iteration, rest);
  return isa<SCEVIntegralCastExpr, SCEVMinMaxExpr, SCEVSequentialMinMaxExpr>(count) &&
         any_of(count->operands(), [&](const SCEV *part) { return isNearEnd(iteration, part); });
}

/// Guesses what a test gives in all but a few iterations. Nothing if both outcomes may be common.
std::optional<bool> Courses::usualOutcome(const Recipe *test, const Line &left,
                                          const Line &right) const {
  if (const auto known = expected_.find(test); known != expected_.end())
    return known->second;
  const std::int64_t gain = left.step - right.step;
  if (gain == 0)
    return std::nullopt;
  if (ICmpInst::isEquality(test->predicate()))
    return test->predicate() == CmpInst::ICMP_NE;
  const AffineAnalysis affine(evolution_, plan_.loop);
  const SCEV *gap = stretch_.inFirstStretch(
      evolution_.getMinusSCEV(affine.asInteger(right.start), affine.asInteger(left.start)));
  const SCEV *crossing = gain > 0 ? gap : evolution_.getNegativeSCEV(gap);
  const bool afterCrossing =
      (ICmpInst::isGT(test->predicate()) || ICmpInst::isGE(test->predicate())) == (gain > 0);
  if (areNear(evolution_, crossing, evolution_.getZero(gap->getType())))
    return afterCrossing;
  if (std::abs(gain) == 1 && isNearEnd(crossing, plan_.iterations))
    return !afterCrossing;
  return std::nullopt;
}

Courses::Found Courses::ofComparison(const Recipe *test, const Line &left, const Line &right) {
  const auto whileIs = [&](bool outcome) {
    const CmpInst::Predicate predicate = test->predicate();
    return limits_.whileTrue(outcome ? predicate : CmpInst::getInversePredicate(predicate), left,
                             right);
  };
  if (const auto usual = usualOutcome(test, left, right))
    return until(whileIs(*usual), {evolution_.getConstant(test->type(), *usual)},
                 exits_.contains(test) ? "" : technique::splitRange);
  const SCEV *outcome = ofFixed(test, {left, right})->start;
  Recipe *whileTrue = whileIs(true);
  return until(build_.select(valueOf(outcome), whileTrue, whileIs(false)), {outcome});
}

/// Any wide line with the right low bits will do while it is within the narrow type's range. So a
/// small offset is extended by itself, and x[i] stays parallel to x[i + 1].
Courses::Found Courses::ofExtension(const Line &narrow, Type *type, bool isSigned) const {
  const unsigned bits = narrow.start->getType()->getIntegerBitWidth();
  if (maxUIntN(bits) / std::abs(narrow.step) < shortPeriod)
    return std::nullopt;
  auto [offset, rest] = splitConstant(evolution_, narrow.start);
  if (bits < 32 || !isInt<8>(offset))
    std::tie(offset, rest) = std::pair(0, narrow.start);
  const Line wide{evolution_.getAddExpr(isSigned ? evolution_.getSignExtendExpr(rest, type)
                                                 : evolution_.getZeroExtendExpr(rest, type),
                                        evolution_.getConstant(type, offset, /*isSigned=*/true)),
                  narrow.step};
  const APInt low(type->getIntegerBitWidth(), isSigned ? minIntN(bits) : 0, /*isSigned=*/true);
  return until(limits_.whileWithin(wide, low, low + maxUIntN(bits)), wide,
               bits < 32 ? technique::splitRange : "");
}

/// A remainder follows its dividend until it wraps, and until then the quotient stands still.
Courses::Found Courses::ofDivision(Recipe *division, const Line &value, const Line &divisor) {
  const auto isQuotient = [](const Recipe *user) {
    return user->is(Op::UDiv) || user->is(Op::SDiv);
  };
  const auto constant = constantOf(divisor.start);
  // Long steps wrap too often. So may `key[i % n]`, and the lowering of rings copes with that.
  constexpr std::int64_t longStep = 4;
  const bool mayBeKey = !constant && isa<SCEVConstant>(stretch_.inFirstStretch(value.start)) &&
                        !isNearEnd(divisor.start, plan_.iterations) &&
                        none_of(division->operand(1)->users(), isQuotient);
  if (divisor.step != 0 || std::abs(value.step) > (isQuotient(division) ? 1 : longStep) ||
      (value.step != 0 && (mayBeKey || (constant && std::cmp_less_equal(*constant, shortPeriod)))))
    return std::nullopt;

  const bool isMask = division->is(Op::And);
  const auto startOf = [&](Op op) {
    const auto define = [op](IRBuilderBase &ir, ArrayRef<Value *> in) {
      if (op == Op::And)
        return ir.CreateAnd(in[0], in[1]);
      Value *safe = ir.CreateBinaryIntrinsic(Intrinsic::umax, ir.CreateFreeze(in[1]),
                                             ConstantInt::get(in[1]->getType(), 1));
      return ir.CreateNAryOp(infoOf(op).instruction, {in[0], safe});
    };
    return evolution_.getUnknown(
        stretch_.symbol(division->type(), {value.start, divisor.start}, define));
  };
  const Line remainder{startOf(isMask ? Op::And : Op::URem), value.step};
  Recipe *highest = build_.add(valueOf(divisor.start), isMask ? 0 : -1);
  Recipe *limit = limits_.whileUpTo(remainder, highest);
  if (isMask) {
    Recipe *holes = build_.binary(Op::And, build_.add(highest, 1), highest);
    return until(limits_.onlyIf(build_.invert(build_.isNonZero(holes)), limit), remainder);
  }
  const unsigned bits = division->bits();
  const bool isSigned = division->is(Op::SDiv) || division->is(Op::SRem);
  const APInt top = APInt::getLowBitsSet(bits, bits - isSigned);
  limit = build_.intrinsic(Intrinsic::umin,
                           {limit, limits_.whileWithin(value, APInt::getZero(bits), top)});
  return until(
      limits_.onlyIf(build_.compare(CmpInst::ICMP_ULT, highest, top.getSExtValue()), limit),
      isQuotient(division) ? Line{startOf(Op::UDiv)} : remainder,
      value.step ? technique::splitRange : "");
}

Courses::Found Courses::ofBend(Recipe *recipe, ArrayRef<Line> operands) {
  if (operands.size() != 2 || recipe->is(Op::Induction))
    return std::nullopt;
  if (recipe->is(Op::Compare))
    return ofComparison(recipe, operands[0], operands[1]);
  if (recipe->isDivision())
    return ofDivision(recipe, operands[0], operands[1]);
  const bool isSwapped = operands[0].step == 0;
  const Line &moving = operands[isSwapped ? 1 : 0];
  const Line &fixed = operands[isSwapped ? 0 : 1];
  if (fixed.step != 0 || moving.step == 0)
    return std::nullopt;
  const APInt *constant = recipe->operand(1)->integer();
  const unsigned bits = recipe->bits();

  if (recipe->is(Op::And) && !constant)
    return ofDivision(recipe, moving, fixed);
  if (recipe->is(Op::And) && constant->isMask() && constant->countr_one() < bits) {
    const SCEV *low =
        evolution_.getTruncateExpr(moving.start, build_.intType(constant->countr_one()));
    return ofExtension({low, moving.step}, recipe->type(), /*isSigned=*/false);
  }
  if ((recipe->is(Op::LShr) || recipe->is(Op::AShr)) && constant &&
      constant->ule(countr_zero(static_cast<std::uint64_t>(moving.step)))) {
    const APInt low(bits, recipe->is(Op::AShr) ? minIntN(bits) : 0, /*isSigned=*/true);
    return until(limits_.whileWithin(moving, low, low - 1),
                 {ofFixed(recipe, operands)->start, moving.step >> constant->getZExtValue()}, "");
  }
  for (const Intrinsic::ID id :
       {Intrinsic::smin, Intrinsic::smax, Intrinsic::umin, Intrinsic::umax})
    if (recipe->is(id))
      return until(
          limits_.whileTrue(CmpInst::getNonStrictPredicate(MinMaxIntrinsic::getPredicate(id)),
                            moving, fixed),
          moving);
  if (recipe->is(Intrinsic::abs))
    return until(limits_.whileTrue(CmpInst::ICMP_SGE, moving, {evolution_.getZero(recipe->type())}),
                 moving);
  if (recipe->is(Intrinsic::usub_sat))
    return until(limits_.whileTrue(CmpInst::ICMP_UGE, operands[0], operands[1]),
                 {evolution_.getMinusSCEV(operands[0].start, operands[1].start),
                  operands[0].step - operands[1].step});
  return std::nullopt;
}

} // namespace lanewise::vectorize
