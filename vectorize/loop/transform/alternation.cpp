//     use(sign);                         use(i % 2 ? -first : first);
//     sign = -sign;
//
// Two negations, or two swaps of a pair of variables, give back what the loop started with.
#include "vectorize/loop/transform/alternation.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The phi's value in odd iterations, if it has just two values.
Recipe *secondValueOf(LoopPlan &plan, Recipe *phi) {
  Recipe *next = phi->operand(1);
  if (phi->type()->isPointerTy() || next == phi || !next->isInside(plan.body))
    return nullptr;
  // A value that is loaded behind the guards is not there for the scalar loop.
  if (next->is(Op::Phi))
    return next->operand(1) == phi && next->operand(0)->is(Op::LiveIn) ? next->operand(0) : nullptr;
  const bool undoesItself =
      next->is(Op::FNeg) || next->is(Op::Xor) || (next->is(Op::Sub) && next->operand(1) == phi);
  Recipes operands(next->operands());
  if (!undoesItself || count(operands, phi) != 1)
    return nullptr;
  *find(operands, phi) = phi->operand(0);
  return all_of(operands, [&](const Recipe *operand) { return plan.isInvariant(operand); })
             ? plan.builder.make(next->op(), next->type(), operands)
             : nullptr;
}

} // namespace

void closeAlternations(LoopPlan &plan) {
  Builder &build = plan.builder;
  SmallVector<std::pair<Carried *, Recipe *>, 2> found;
  for (Carried &carried : plan.carried)
    if (Recipe *second =
            carried.recipe->is(Op::Phi) ? secondValueOf(plan, carried.recipe) : nullptr)
      found.emplace_back(&carried, second);
  for (const auto &[carried, second] : found) {
    Recipe *phi = carried->recipe;
    Type *type = build.intType(32);
    carried->recipe = build.make(Op::Induction, type, {build.zero(type), build.integer(type, 1)});
    carried->view = {{phi->operand(0), second},
                     [](Builder &build, Recipe *turn, ArrayRef<Recipe *> values) {
                       return build.select(build.isNonZero(build.binary(Op::And, turn, 1)),
                                           values[1], values[0]);
                     }};
    phi->replaceAllUsesWith(carried->view.of(build, carried->recipe));
    plan.credit("alternation");
  }
  if (!found.empty())
    plan.prune();
}

} // namespace lanewise::vectorize
