#include "vectorize/loop/loop_plan.hpp"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace lanewise::vectorize {

LoopPlan::LoopPlan(Loop &loop, const Analyses &analyses)
    : loop(loop), analyses(analyses), plan(loop.getHeader()->getContext()),
      builder(plan, analyses.layout) {}

void LoopPlan::prune() {
  SmallVector<Recipe *> kept{body};
  for (const Carried &value : carried)
    kept.push_back(value.recipe);
  for (const FinalStore &store : finalStores)
    kept.push_back(store.address);
  plan.prune(kept);
}

Recipe *LoopPlan::outermost(Recipe *recipe) const {
  while (recipe && recipe->parent() != body)
    recipe = recipe->parent();
  return recipe;
}

void LoopPlan::replace(Recipe *recipe, Recipe *replacement) {
  recipe->replaceAllUsesWith(replacement);
  for (Carried &value : carried)
    if (value.recipe == recipe)
      value.recipe = replacement;
}

Recipes LoopPlan::breaks() const {
  Recipes found;
  for (Recipe &recipe : body->body())
    if (recipe.is(Op::Break))
      found.push_back(&recipe);
  return found;
}

Recipes LoopPlan::exits() const {
  Recipes found = breaks();
  erase_if(found, [](const Recipe *recipe) { return recipe->details.code == bailOut; });
  return found;
}

} // namespace lanewise::vectorize
