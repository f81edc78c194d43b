// A total that is checked for overflow needs no running value in each iteration.
//
//     t = scan add 0, x                     t = scan add 0, x
//     break (t wrapped)                     break (near-limit t)
//
// Each lane adds up its own terms. Any running value is the initial one plus one such partial sum
// from each lane, so it is bounded while they are. Tests that the bounds decide are dropped. From
// the first step that passes them, the scalar loop goes on, and has the tests.
#include "vectorize/loop/transform/safe_sums.hpp"

#include "vectorize/plan/ranges.hpp"
#include "vectorize/plan/wide_products.hpp"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

ConstantRange withinBits(unsigned bits, unsigned of, bool isSigned) {
  const ConstantRange all = ConstantRange::getFull(bits);
  return isSigned ? all.signExtend(of) : all.zeroExtend(of);
}

bool neverWraps(Ranges &ranges, const Recipe *value, bool isSigned) {
  const ConstantRange left = ranges.of(value->operand(0));
  const ConstantRange right = ranges.of(value->operand(1));
  if (!isSigned)
    return left.unsignedAddMayOverflow(right) == ConstantRange::OverflowResult::NeverOverflows;
  return (value->is(Op::Add)
              ? left.signedAddMayOverflow(right)
              : left.signedSubMayOverflow(right)) == ConstantRange::OverflowResult::NeverOverflows;
}

std::optional<bool> outcomeOf(Ranges &ranges, const Recipe *test) {
  if (!test->is(Op::Compare) || !test->operand(0)->type()->isIntegerTy())
    return std::nullopt;
  if (const Recipe *sum = testedForOverflow(test); sum && neverWraps(ranges, sum, true))
    return false;
  for (const bool outcome : {false, true}) {
    const CmpInst::Predicate holds =
        outcome ? test->predicate() : CmpInst::getInversePredicate(test->predicate());
    if (ranges.of(test->operand(0)).icmp(holds, ranges.of(test->operand(1))))
      return outcome;
    // An unsigned sum is no less than its terms.
    const Recipe *sum = test->operand(holds == CmpInst::ICMP_UGE ? 0 : 1);
    const Recipe *term = test->operand(holds == CmpInst::ICMP_UGE ? 1 : 0);
    if ((holds == CmpInst::ICMP_UGE || holds == CmpInst::ICMP_ULE) && sum->is(Op::Add) &&
        is_contained(sum->operands(), term) && neverWraps(ranges, sum, false))
      return outcome;
  }
  return std::nullopt;
}

Ranges boundsOf(const Recipe *phi, const Recipe *term, bool isSigned) {
  const unsigned bits = phi->bits();
  Ranges ranges;
  ranges.assume(phi, withinBits(bits - SafeSum::spareBits(isSigned), bits, isSigned)
                         .add(withinBits(bits - 2, bits, isSigned)));
  // A term is the difference of two values of one lane.
  const ConstantRange terms = withinBits(SafeSum::bitsOfLane(bits, 1) + 2, bits, isSigned);
  if (isSigned && term->is(Op::Sub) && term->operand(0)->isZero())
    ranges.assume(term->operand(1), terms);
  ranges.assume(term, terms);
  return ranges;
}

/// Calls `visit` once for each user of these, and goes on to its users if that returns true.
void forUsers(ArrayRef<Recipe *> values, function_ref<bool(Recipe *)> visit) {
  SmallPtrSet<const Recipe *, 16> seen(from_range, values);
  for (Recipes pending(values); !pending.empty();)
    for (Recipe *user : pending.pop_back_val()->users())
      if (seen.insert(user).second && visit(user))
        pending.push_back(user);
}

/// False if a test guards work that must not run ahead, or is counted or stored. Code that does so,
/// as for a carry, expects it to come true.
bool findExit(const LoopPlan &plan, SafeSum &sum) {
  SmallPtrSet<const Recipe *, 16> affected(from_range, make_first_range(sum.tests));
  Recipes users;
  forUsers(to_vector(make_first_range(sum.tests)), [&](Recipe *user) {
    affected.insert(user);
    users.push_back(user);
    return true;
  });
  const Recipes exits = plan.exits();
  const auto *first = find_if(exits, [&](const Recipe *exit) { return affected.contains(exit); });
  sum.exit = first == exits.end() ? nullptr : *first;
  return none_of(users, [&](const Recipe *user) {
    if (user->is(Op::Store))
      return affected.contains(user->operand(1));
    return user->is(Op::Add) || user->is(Op::Sub) ||
           (!user->isSpeculatable() && !user->is(Op::Break) && !user->is(Op::Phi));
  });
}

} // namespace

std::optional<SafeSum> asSafeSum(const LoopPlan &plan, const Recipe *phi, ArrayRef<Recipe *> cycle,
                                 const Recurrence &recurrence) {
  if (recurrence.combiner != Combiner::Add || !recurrence.link->isAllOnes() ||
      !phi->type()->isIntegerTy() || !is_contained({32U, 64U}, phi->bits()) ||
      !recurrence.term->varying)
    return std::nullopt;
  for (const bool isSigned : {true, false}) {
    Ranges ranges = boundsOf(phi, recurrence.term, isSigned);
    SafeSum sum{isSigned, {}, nullptr};
    bool isOnlyTested = true;
    forUsers(cycle, [&](Recipe *user) {
      const auto outcome = outcomeOf(ranges, user);
      if (outcome)
        sum.tests.emplace_back(user, *outcome);
      isOnlyTested &= user->isSpeculatable();
      return !outcome && isOnlyTested;
    });
    if (isOnlyTested && !sum.tests.empty() && findExit(plan, sum))
      return sum;
  }
  return std::nullopt;
}

void watchSum(LoopPlan &plan, const SafeSum &sum, Recipe *scan) {
  Builder &build = plan.builder;
  for (const auto &[test, outcome] : sum.tests)
    plan.replace(test, build.boolean(outcome));
  Recipe *stop =
      build.breakIf(build.make(Op::NearLimit, build.intType(1), {scan}, {.code = sum.isSigned}));
  stop->details.code = LoopPlan::bailOut;
  if (sum.exit) {
    stop->details = sum.exit->details;
    stop->moveTo(plan.body, sum.exit);
  }
}

} // namespace lanewise::vectorize
