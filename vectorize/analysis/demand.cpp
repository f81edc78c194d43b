// A recipe without effects has no mask, and LLVM has often made a select of its branch already. So
// its conditions are found from its users:
//
//     q = fdiv a, b               read where m and c
//     r = select c, q, 0          read where m
//     store r where m
//
// Leaving a literal out only adds lanes, so that is what every doubtful case does.
#include "vectorize/analysis/demand.hpp"

#include "vectorize/target/float_risks.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

Conjunction narrowed(Conjunction literals, Literal condition) {
  if (condition.condition)
    for (const Literal &literal : conjunctsOf(condition))
      if (!is_contained(literals, literal))
        literals.push_back(literal);
  return literals;
}

Conjunction sharedByAll(ArrayRef<Conjunction> cases) {
  Conjunction shared = cases.empty() ? Conjunction() : cases.front();
  for (const Conjunction &literals : cases)
    shared = sharedBy(shared, literals);
  return shared;
}

/// What must hold for an inner loop to repeat, but for the test at its very end. The source has
/// computed all next values by then.
Conjunction testsInside(const Recipe *loop) {
  Conjunction tests = conjunctsOf({loop->body().back().operand(0), /*inverted=*/true});
  tests.pop_back();
  return tests;
}

/// An exit test is often there to keep a quotient, a root or a conversion from failing. Sums and
/// products seldom fail in one more iteration.
bool seldomRaises(const Recipe *loop) {
  return loop->varying && all_of(loop->body(), [](const Recipe &recipe) {
           return !raisesFloatFlags(recipe) || recipe.isMultiplyAdd() ||
                  is_contained({Op::FAdd, Op::FSub, Op::FMul, Op::Compare}, recipe.op());
         });
}

/// Conditions on the results of an inner loop, as conditions in its last iteration.
Conjunction inLastIteration(const Recipe *loop, const Conjunction &after) {
  Conjunction inside;
  for (const auto [condition, inverted] : after)
    if (condition->is(Op::Result) && condition->operand(0) == loop)
      inside = narrowed(inside, {condition->operand(1), inverted});
  return inside;
}

} // namespace

bool raisesFloatFlags(const Recipe &recipe) {
  const auto isFloat = [](const Recipe *value) { return value->type()->isFloatingPointTy(); };
  if (recipe.is(Op::Call))
    return isFloat(&recipe) || any_of(recipe.operands(), isFloat);
  if (recipe.isScan())
    return isFloat(&recipe) && (recipe.is(Op::Compose) || recipe.combiner() != Combiner::Replace);
  return riskOf(recipe) != FloatRisk::None;
}

Conjunction sharedBy(Conjunction first, const Conjunction &second) {
  erase_if(first, [&](const Literal &literal) { return !is_contained(second, literal); });
  return first;
}

bool hasAll(const Conjunction &whole, const Conjunction &part) {
  return all_of(part, [&](const Literal &literal) { return is_contained(whole, literal); });
}

Demand::Demand(const LoopPlan &plan, bool runsAhead) : plan_(plan), runsAhead_(runsAhead) {
  const auto recipes = recipesIn(plan.body);
  if (none_of(recipes, [](const Recipe *recipe) { return raisesFloatFlags(*recipe); }))
    return;
  for (const Recipe *recipe : recipes) {
    const unsigned position = positions_.size() + 1;
    positions_[recipe] = position;
    unsigned ready =
        recipe->isSpeculatable() && !plan.serialCycleOf.contains(recipe) ? 0 : position;
    for (const Recipe *operand : recipe->operands())
      ready = std::max(ready, ready_.lookup(operand));
    ready_[recipe] = ready;
    const bool passesOn = recipe->isSpeculatable() || recipe->is(Op::Result);
    if ((raisesFloatFlags(*recipe) && !recipe->isScan()) ||
        (passesOn && any_of(recipe->operands(), [&](Recipe *operand) { return follows(operand); })))
      cases_[recipe] = {Conjunction()};
  }
  positions_[plan.body] = UINT_MAX;
  for (const Recipe *recipe : reverse(recipes))
    if (follows(recipe))
      cases_[recipe] = casesOf(recipe);
}

Demand::Cases Demand::casesOfUse(const Recipe *user, unsigned index) const {
  const Recipe *value = user->operand(index);
  Cases cases = cases_.lookup_or(user, Cases{Conjunction()});
  if (user->is(Op::Result)) {
    for (Conjunction &literals : cases)
      literals = inLastIteration(user->operand(0), literals);
    return cases;
  }
  if (user->parent() != value->parent()) {
    while (user && user->parent() != value->parent())
      user = user->parent();
    return {narrowed({}, {user ? user->mask() : nullptr})};
  }
  if (user->is(Op::Phi) && user->parent() != plan_.body)
    return {runsAhead_ && seldomRaises(user->parent()) ? Conjunction()
                                                       : testsInside(user->parent())};
  // All the fields of a repair are made at once, wherever each is read.
  if (user->isRepair())
    cases = {Conjunction()};
  else if (user->is(Op::Call) || plan_.serialCycleOf.contains(user))
    cases = {knownAt(user, of(user))};
  for (Conjunction &literals : cases)
    literals = ofInput(user, index, literals);
  return cases;
}

Demand::Cases Demand::casesOf(const Recipe *recipe) const {
  Cases cases;
  const auto add = [&](const Conjunction &fresh) {
    if (any_of(cases, [&](const Conjunction &known) { return hasAll(fresh, known); }))
      return;
    erase_if(cases, [&](const Conjunction &known) { return hasAll(known, fresh); });
    cases.push_back(fresh);
  };
  for (const Recipe *user : recipe->users())
    for (const auto [index, input] : enumerate(user->inputs()))
      if (input == recipe)
        for_each(casesOfUse(user, index), add);
  // The value is computed once for each case.
  constexpr size_t maxCases = 8;
  const Conjunction shared = sharedByAll(cases);
  if (cases.size() <= 1 || cases.size() > maxCases || coverAll(cases, shared))
    return {shared};
  return cases;
}

bool Demand::gainsByRunningAhead(const Recipe *loop) const {
  return seldomRaises(loop) && any_of(loop->body(), [&](const Recipe &phi) {
           return phi.is(Op::Phi) && phi.operand(1)->parent() == loop && follows(phi.operand(1)) &&
                  !isReadUnder(phi.operand(1), {});
         });
}

bool Demand::isReadUnder(const Recipe *recipe, const Conjunction &conditions) const {
  return any_of(cases_.at(recipe),
                [&](const Conjunction &literals) { return hasAll(conditions, literals); });
}

Conjunction Demand::of(const Recipe *recipe) const {
  const auto found = cases_.find(recipe);
  return found == cases_.end() ? Conjunction() : sharedByAll(found->second);
}

Conjunction Demand::within(const Recipe *recipe, const Conjunction &context) const {
  for (const Conjunction &literals : cases_.at(recipe))
    if (hasAll(context, literals))
      return literals;
  return sharedBy(of(recipe), context);
}

Conjunction Demand::ofInput(const Recipe *user, unsigned index, const Conjunction &context) {
  if (index >= user->operands().size())
    return {};
  if (user->is(Op::Select) && index > 0)
    return narrowed(context, {user->operand(0), index == 2});
  if ((user->is(Op::And) || user->is(Op::Or)) && user->bits() == 1 && index == 1)
    return narrowed(context, {user->operand(0), user->is(Op::Or)});
  if (user->isRepair() && index < Repair(user).arguments.size())
    return narrowed(narrowed(context, {user->mask()}), {Repair(user).condition});
  if (user->kind() == OpKind::Cycle && index != 1)
    return {};
  return narrowed(context, {user->is(Op::Pick) ? user->operand(2)->mask() : user->mask()});
}

Conjunction Demand::knownAt(const Recipe *place, const Conjunction &literals) const {
  const auto isKnown = [&](const Literal &literal) {
    return ready_.lookup(literal.condition) < positions_.lookup(place);
  };
  Conjunction known(make_filter_range(literals, isKnown));
  // The first arm of a join is read where no other is. That may come down to a known condition.
  for (const Literal &late : make_filter_range(literals, std::not_fn(isKnown)))
    for (const auto [condition, inverted] : conjunctsOf({late.condition, !late.inverted}))
      if (const Literal part{condition, !inverted};
          isKnown(part) && coverAll({Conjunction{part}}, literals))
        known = narrowed(known, part);
  return known;
}

} // namespace lanewise::vectorize
