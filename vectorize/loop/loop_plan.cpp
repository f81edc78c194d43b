#include "vectorize/loop/loop_plan.hpp"

#include "vectorize/loop/reshape/stretch.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool needsLoad(const Recipe *value) {
  return value->is(Op::Load) || any_of(value->operands(), needsLoad);
}

} // namespace

LoopPlan::LoopPlan(Loop &loop, const Analyses &analyses)
    : loop(loop), analyses(analyses), plan(loop.getHeader()->getContext()),
      builder(plan, analyses.layout) {}

LoopPlan::~LoopPlan() = default;

void LoopPlan::prune() {
  SmallVector<Recipe *> kept{body};
  append_range(kept, limits);
  for (const Carried &value : carried) {
    kept.append({value.recipe, value.initial});
    append_range(kept, value.view.fixed);
  }
  for (const Assumption &assumption : concat<Assumption>(assumptions, lateAssumptions))
    if (const auto *fact = std::get_if<assume::IsTrue>(&assumption))
      kept.push_back(fact->condition);
  for (const auto &[recipe, access] : accesses) {
    if (access.ring && recipe->parent())
      kept.append({access.ring->counter, access.ring->period});
    if (access.isReplaced && recipe->parent())
      kept.push_back(recipe);
  }
  for (const Group &group : groups)
    copy_if(group.members, std::back_inserter(kept), std::identity());
  for (const FinalStore &store : finalStores)
    kept.push_back(store.address);
  plan.prune(kept);
}

void LoopPlan::forgetErased() {
  accesses.remove_if([](const auto &entry) { return !entry.first->parent(); });
}

Recipe *LoopPlan::outermost(Recipe *recipe) const {
  while (recipe && recipe->parent() != body)
    recipe = recipe->parent();
  return recipe;
}

const SCEV *LoopPlan::expressionOf(const Recipe *recipe) const {
  ScalarEvolution &evolution = analyses.evolution;
  if (recipe->is(Op::LiveIn))
    return recipe->value ? evolution.getSCEV(recipe->value) : recipe->expression;
  if (!isInvariant(recipe) ||
      !(recipe->isExtension() || recipe->is(Op::Trunc) || recipe->is(Op::Add)))
    return nullptr;
  const SCEV *first = expressionOf(recipe->operand(0));
  const SCEV *last = recipe->is(Op::Add) ? expressionOf(recipe->operand(1)) : first;
  if (!first || !last)
    return nullptr;
  if (recipe->is(Op::Add))
    return evolution.getAddExpr(first, last);
  return recipe->is(Op::SExt) ? evolution.getSignExtendExpr(first, recipe->type())
                              : evolution.getTruncateOrZeroExtend(first, recipe->type());
}

void LoopPlan::require(Recipe *condition, std::string_view technique) {
  if (!condition->isAllOnes())
    (stretch && needsLoad(condition) ? lateAssumptions : assumptions)
        .emplace_back(assume::IsTrue{condition, technique});
}

void LoopPlan::credit(std::string_view technique) {
  if (!is_contained(techniques, technique))
    techniques.push_back(technique);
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
