// Does once what both arms of a select do.
//
//     c ? f((a - x) / d) : f((x - b) / d)        f(((c ? a : x) - (c ? x : b)) / d)
//
// Each lane still applies the operations of its own arm to that arm's operands.
#include "vectorize/analysis/demand.hpp"
#include "vectorize/loop/transform/selects.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Merger {
public:
  Merger(LoopPlan &plan, Recipe *condition) : plan_(plan), condition_(condition) {}

  /// About how many instructions it saves. A select counts against that.
  int gainOf(Recipe *taken, Recipe *other, unsigned depth = 0) const {
    constexpr unsigned maxDepth = 12;
    constexpr int division = 10;
    if (taken == other)
      return 0;
    if (depth == maxDepth)
      return -1;
    if (Recipe *positive = onlyNegated(taken, other))
      return gainOf(positive, other, depth + 1) - 1;
    if (Recipe *positive = onlyNegated(other, taken))
      return gainOf(taken, positive, depth + 1) - 1;
    if (!areAlike(taken, other))
      return -1;
    // An operation that may raise a flag also needs its idle lanes kept quiet.
    int gain = raisesFloatFlags(*taken) ? 2 : 1;
    if (taken->is(Op::FDiv) || taken->is(Intrinsic::sqrt))
      gain = division;
    for (const auto [first, second] : zip_equal(taken->operands(), other->operands()))
      gain += gainOf(first, second, depth + 1);
    return std::max(gain, -1);
  }

  Recipe *merge(Recipe *taken, Recipe *other) const {
    Builder &build = plan_.builder;
    if (taken == other || gainOf(taken, other) < 0)
      return build.select(condition_, taken, other);
    if (Recipe *positive = onlyNegated(taken, other)) {
      Recipe *value = merge(positive, other);
      return build.select(condition_, build.negate(value), value);
    }
    if (Recipe *positive = onlyNegated(other, taken)) {
      Recipe *value = merge(taken, positive);
      return build.select(condition_, value, build.negate(value));
    }
    Recipes operands;
    for (const auto [first, second] : zip_equal(taken->operands(), other->operands()))
      operands.push_back(merge(first, second));
    return build.make(taken->op(), taken->type(), operands,
                      {.code = taken->details.code,
                       .math = taken->details.math & other->details.math,
                       .origin = taken->details.origin});
  }

private:
  bool isOwn(const Recipe *value) const {
    return value->varying && value->users().size() == 1 && value->isSpeculatable() &&
           !value->details.floats && !plan_.serialCycleOf.contains(value);
  }

  Recipe *onlyNegated(const Recipe *value, const Recipe *twin) const {
    return value->is(Op::FNeg) && !twin->is(Op::FNeg) && isOwn(value) ? value->operand(0) : nullptr;
  }

  /// Integer operations are quick only with the constants that they have.
  bool areAlike(const Recipe *a, const Recipe *b) const {
    if (!isOwn(a) || !isOwn(b) || a->op() != b->op() || a->details.code != b->details.code ||
        a->is(Op::Offset) || a->is(Op::Select) || a->operands().size() != b->operands().size())
      return false;
    return all_of(zip_equal(a->operands(), b->operands()), [&](const auto &pair) {
      const auto [first, second] = pair;
      const bool mayDiffer = first->type()->isFloatingPointTy() || a->is(Op::Add) ||
                             a->is(Op::Sub) || (first->varying && second->varying);
      return first == second || (first->type() == second->type() && mayDiffer);
    });
  }

  LoopPlan &plan_;
  Recipe *condition_;
};

} // namespace

void mergeArms(LoopPlan &plan) {
  constexpr int leastGain = 4;
  for (Recipe *recipe : recipesIn(plan.body)) {
    if (!recipe->parent() || !recipe->is(Op::Select) || !recipe->operand(0)->varying ||
        plan.hasWideLanes || plan.serialCycleOf.contains(recipe))
      continue;
    const Merger merger(plan, recipe->operand(0));
    if (merger.gainOf(recipe->operand(1), recipe->operand(2)) < leastGain)
      continue;
    plan.builder.moveBefore(recipe);
    recipe->replaceAllUsesWith(merger.merge(recipe->operand(1), recipe->operand(2)));
    plan.prune();
    plan.credit("merged arms");
  }
}

} // namespace lanewise::vectorize
