//     fmul half a, b        =>        fptrunc (fmul float (fpext a), (fpext b))
//
// The back end would do the same, and it rounds alike since a float has over twice the digits. In
// the plan, operations share their conversions, and an idle lane needs none of its own.
#include "vectorize/loop/transform/half_floats.hpp"

using namespace llvm;

namespace lanewise::vectorize {

void widenHalves(LoopPlan &plan) {
  const TargetDescription &target = plan.analyses.target;
  if (!target.convertsHalves || target.computesHalves)
    return;
  Builder &build = plan.builder;
  Type *real = Type::getFloatTy(plan.plan.context());
  bool changed = false;
  for (Recipe *recipe : recipesIn(plan.body)) {
    const bool isTest = recipe->is(Op::Compare);
    const bool computes = isTest || recipe->kind() == OpKind::Binary || recipe->is(Intrinsic::sqrt);
    if (!computes || !recipe->operand(0)->type()->isHalfTy() || !recipe->varying ||
        plan.serialCycleOf.contains(recipe))
      continue;
    build.moveBefore(recipe);
    const Recipes operands = map_to_vector<4>(
        recipe->operands(), [&](Recipe *half) { return build.cast(Op::FPExt, half, real); });
    Recipe *wide =
        build.make(recipe->op(), isTest ? recipe->type() : real, operands, recipe->details);
    recipe->replaceAllUsesWith(build.cast(Op::FPTrunc, wide, recipe->type()));
    changed = true;
  }
  if (changed)
    plan.prune();
}

} // namespace lanewise::vectorize
