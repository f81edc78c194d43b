// Cycles that a bound keeps from being scans. Each is a view of a scan without that bound.
//
//     s = (a * s + c) & m          s = S & m                    S = a * S + c
//     k = k + 1 == p ? 0 : k + 1   k = K % p                    K = K + 1
//     s = min(s + x, cap)          s = cap - (cap - s0 -| S)    S = S +| x, for x >= 0
//
// (+| and -| saturate.) That holds if the first value is within the bound, which a guard checks.
#include "vectorize/loop/transform/recurrence.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/plan/ranges.hpp"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Sums and products take their low bits from the low bits of their operands.
std::optional<Recurrence> maskedRecurrence(LoopPlan &plan, Recipe *phi, ArrayRef<Recipe *> cycle) {
  Builder &build = plan.builder;
  Recipe *next = phi->operand(1);
  if (!next->is(Op::And) || !next->operand(1)->integer() || !next->operand(1)->integer()->isMask())
    return std::nullopt;
  auto recurrence = recurrenceOf(build, phi, next->operand(0), cycle);
  if (!recurrence || !is_contained({Combiner::Add, Combiner::Mul, Combiner::Xor, Combiner::Affine},
                                   recurrence->combiner))
    return std::nullopt;
  recurrence->view = {{next->operand(1)},
                      [](Builder &build, Recipe *state, ArrayRef<Recipe *> mask) {
                        return build.binary(Op::And, state, mask[0]);
                      }};
  recurrence->condition = build.compare(CmpInst::ICMP_ULE, phi->operand(0), next->operand(1));
  return recurrence;
}

/// The period, if `next` is the phi plus one, or zero where that would reach the period.
Recipe *periodOfCounter(LoopPlan &plan, const Recipe *phi, const Recipe *next) {
  const auto isIncrement = [&](const Recipe *value) {
    return value->is(Op::Add) && value->operand(0) == phi && value->operand(1)->isOne();
  };
  if (next->is(Op::URem) || next->is(Op::SRem))
    return isIncrement(next->operand(0)) && !next->mask() && plan.isInvariant(next->operand(1))
               ? next->operand(1)
               : nullptr;
  if (!next->is(Op::Select) || !next->operand(0)->is(Op::Compare))
    return nullptr;
  const bool wrapsOnTrue = next->operand(1)->isZero();
  if (!next->operand(wrapsOnTrue ? 1 : 2)->isZero() ||
      !isIncrement(next->operand(wrapsOnTrue ? 2 : 1)))
    return nullptr;
  const Recipe *test = next->operand(0);
  CmpInst::Predicate wraps =
      wrapsOnTrue ? test->predicate() : CmpInst::getInversePredicate(test->predicate());
  Recipe *tested = test->operand(0);
  Recipe *limit = test->operand(1);
  if (plan.isInvariant(tested)) {
    std::swap(tested, limit);
    wraps = CmpInst::getSwappedPredicate(wraps);
  }
  if (!plan.isInvariant(limit) || (tested != phi && !isIncrement(tested)) ||
      (wraps != CmpInst::ICMP_EQ && !ICmpInst::isGE(wraps) && !ICmpInst::isGT(wraps)))
    return nullptr;
  // If the sum below wrapped, the test would never have passed.
  if (tested == phi && ICmpInst::isGT(wraps) &&
      !(limit->integer() && limit->integer()->isNonNegative()))
    return nullptr;
  return plan.builder.add(limit, (tested == phi) + ICmpInst::isGT(wraps));
}

std::optional<Recurrence> wrappingCounter(LoopPlan &plan, Recipe *phi) {
  Recipe *period = periodOfCounter(plan, phi, phi->operand(1));
  if (!period || (period->integer() && !period->integer()->isStrictlyPositive()))
    return std::nullopt;
  Builder &build = plan.builder;
  Recurrence counter{Combiner::Add, build.index(1), build.boolean(true), nullptr, {}};
  counter.initial = build.resize(phi->operand(0), 64);
  counter.condition =
      build.binary(Op::And, build.compare(CmpInst::ICMP_ULT, phi->operand(0), period),
                   build.compare(CmpInst::ICMP_SGT, period, build.zero(period->type())));
  counter.view = {{build.resize(period, 64)},
                  [bits = phi->bits()](Builder &build, Recipe *count, ArrayRef<Recipe *> fixed) {
                    // Only the loop itself is behind the guard; its result is computed in any case.
                    Recipe *divisor =
                        count->is(Op::Induction)
                            ? fixed[0]
                            : build.intrinsic(Intrinsic::umax,
                                              {build.freeze(fixed[0]), build.index(1)});
                    return build.resize(build.binary(Op::URem, count, divisor), bits);
                  }};
  counter.isNonNegative = true;
  return counter;
}

/// A value that moves one way by `term` and stops at `limit`, all in one type.
struct Approach {
  Recipe *value;
  Recipe *term;
  Recipe *limit;
  bool rises;
  bool isSigned;
  /// Whether the source could wrap on its way past the limit.
  bool mayWrap;
};

std::optional<Approach> approachOf(LoopPlan &plan, Recipe *next, ArrayRef<Recipe *> cycle) {
  Builder &build = plan.builder;
  if (!next->is(Op::Intrinsic) || next->operands().size() != 2)
    return std::nullopt;
  const auto ordered = [&](const Recipe *recipe, bool commutes) {
    const bool swaps = commutes && is_contained(cycle, recipe->operand(1));
    return std::pair(recipe->operand(swaps ? 1 : 0), recipe->operand(swaps ? 0 : 1));
  };
  if (next->is(Intrinsic::usub_sat))
    return Approach{
        next->operand(0), next->operand(1), build.zero(next->type()), false, false, false};
  if (const bool rises = next->is(Intrinsic::sadd_sat); rises || next->is(Intrinsic::ssub_sat)) {
    const auto [value, term] = ordered(next, rises);
    return Approach{
        value, term, identityOf(build, rises ? Combiner::SMin : Combiner::SMax, next->type()),
        rises, true, false};
  }

  const auto combiner = combinerOf(next);
  const auto wins = combiner ? winningPredicate(*combiner) : std::nullopt;
  const auto [sum, limit] = ordered(next, true);
  if (!wins || !plan.isInvariant(limit))
    return std::nullopt;
  const bool rises = ICmpInst::isLT(*wins);
  const bool isSigned = CmpInst::isSigned(*wins);
  if (rises && !isSigned && sum->is(Intrinsic::uadd_sat))
    return Approach{ordered(sum, true).first, ordered(sum, true).second, limit, true, false, false};
  if (!sum->is(rises ? Op::Add : Op::Sub))
    return std::nullopt;
  const auto [value, term] = ordered(sum, rises);
  return Approach{value, term, limit, rises, isSigned, true};
}

std::optional<Recurrence> saturatingSum(LoopPlan &plan, Recipe *phi, ArrayRef<Recipe *> cycle) {
  Builder &build = plan.builder;
  Recipe *next = phi->operand(1);
  Recipe *mask = nullptr;
  if (next->is(Op::Select) && is_contained(next->operands().drop_front(), phi) &&
      !is_contained(cycle, next->operand(0))) {
    const bool skipsOnTrue = next->operand(1) == phi;
    mask = skipsOnTrue ? build.invert(next->operand(0)) : next->operand(0);
    next = next->operand(skipsOnTrue ? 2 : 1);
  }
  const auto approach = approachOf(plan, next->is(Op::Trunc) ? next->operand(0) : next, cycle);
  if (!approach)
    return std::nullopt;
  const auto [value, term, limit, rises, isSigned, mayWrap] = *approach;
  const ConstantRange terms = Ranges().of(term);
  if ((value->isExtension() ? value->operand(0) : value) != phi || is_contained(cycle, term) ||
      (isSigned ? !terms.isAllNonNegative() : value->is(Op::SExt)))
    return std::nullopt;

  const auto widened = [&, wide = value](Recipe *narrow) {
    return build.resize(narrow, wide->bits(), wide->is(Op::SExt));
  };
  const auto isShortOf = [&](Recipe *first, Recipe *second) {
    const auto below = approach->isSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
    return build.compare(approach->rises ? below : CmpInst::getSwappedPredicate(below), first,
                         second);
  };
  Recipe *start = widened(phi->operand(0));
  Recipe *holds = build.binary(
      Op::And, isShortOf(start, limit),
      build.compare(CmpInst::ICMP_EQ, widened(build.resize(limit, phi->bits())), limit));
  if (mayWrap) {
    // With terms of any size the guard could never pass.
    if (terms.getActiveBits() >= term->bits() - isSigned)
      return std::nullopt;
    const APInt end =
        rises ? (isSigned ? APInt::getSignedMaxValue(term->bits())
                          : APInt::getMaxValue(term->bits())) -
                    terms.getUnsignedMax()
              : (isSigned ? APInt::getSignedMinValue(term->bits()) : APInt::getZero(term->bits())) +
                    terms.getUnsignedMax();
    holds = build.binary(Op::And, holds,
                         isShortOf(limit, plan.plan.liveIn(ConstantInt::get(term->type(), end))));
  }

  const unsigned bits = terms.getActiveBits() <= phi->bits() ? phi->bits() : term->bits();
  Recurrence sum{Combiner::SaturatingAdd, build.resize(term, bits), build.boolean(true), mask, {}};
  sum.initial = build.zero(sum.term->type());
  sum.condition = holds;
  Recipe *room = rises ? build.sub(limit, start) : build.sub(start, limit);
  sum.view = {
      {build.resize(limit, phi->bits()), build.resize(room, bits)},
      [op = rises ? Op::Sub : Op::Add](Builder &build, Recipe *moved, ArrayRef<Recipe *> fixed) {
        Recipe *left = build.intrinsic(Intrinsic::usub_sat, {fixed[1], moved});
        return build.binary(op, fixed[0], build.resize(left, fixed[0]->bits()));
      }};
  return sum;
}

} // namespace

std::optional<Recurrence> boundedRecurrenceOf(LoopPlan &plan, Recipe *phi,
                                              ArrayRef<Recipe *> cycle) {
  if (!phi->type()->isIntegerTy() || phi->bits() < 8 || phi->bits() > 64)
    return std::nullopt;
  if (auto recurrence = maskedRecurrence(plan, phi, cycle))
    return recurrence;
  if (auto recurrence = wrappingCounter(plan, phi))
    return recurrence;
  return saturatingSum(plan, phi, cycle);
}

} // namespace lanewise::vectorize
