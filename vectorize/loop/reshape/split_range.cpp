// Splits a loop's range where a test on its counter changes or an index wraps.
//
//     left = i > 0 ? x[i - 1] : 0;          left = x[i - 1];
//     right = x[(i + 1) % n];               right = x[i + 1];       while 0 < i < n - 1
//
// A value that the first iterations take from elsewhere, such as `previous = n - 1`, is the same
// case: its line starts late. Each value is replaced only for as long as it keeps to its line.
#include "vectorize/loop/reshape/courses.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// A select on data costs a vector little, but masks and exits cost more.
bool steers(const Recipe *test, unsigned depth = 0) {
  constexpr unsigned maxDepth = 4;
  return any_of(test->users(), [&](const Recipe *user) {
    return user->mask() == test || user->is(Op::Break) ||
           (user->bits() == 1 && depth < maxDepth && steers(user, depth + 1));
  });
}

/// Builds the body anew, so that the builder folds and hoists what has become constant. What was
/// loaded again only because a cell had been stored is loaded once.
void rebuild(LoopPlan &plan) {
  Builder &build = plan.builder;
  DenseMap<std::pair<Recipe *, Type *>, Recipe *> loaded;
  build.moveTo(plan.body);
  for (Recipe *recipe : recipesIn(plan.body)) {
    const Recipe *condition = recipe->is(Op::Break) ? recipe->operand(0) : recipe->mask();
    if (recipe->isSpeculatable()) {
      const auto in = recipe->operands();
      const bool swaps = recipe->bits() == 1 && recipe->kind() == OpKind::Binary;
      plan.replace(recipe, swaps ? build.binary(recipe->op(), in[0], in[1])
                                 : build.make(recipe->op(), recipe->type(), in, recipe->details));
    } else if (condition && condition->isZero()) {
      if (!recipe->type()->isVoidTy())
        plan.replace(recipe, build.zero(recipe->type()));
      recipe->erase();
    } else if (!recipe->is(Op::Phi)) {
      recipe->setMask(recipe->mask());
      recipe->moveTo(plan.body);
      if (recipe->kind() != OpKind::Memory || plan.accessOf(recipe).isReplaced)
        continue;
      const std::pair element(recipe->operand(0), recipe->type());
      if (recipe->is(Op::Store))
        loaded.clear();
      else if (Recipe *earlier = loaded.lookup(element))
        recipe->replaceAllUsesWith(earlier);
      else if (!recipe->mask())
        loaded[element] = recipe;
    }
  }
  plan.prune();
  plan.forgetErased();
}

class Splitter {
public:
  explicit Splitter(LoopPlan &plan) : plan_(plan), courses_(plan), body_(recipesIn(plan.body)) {}

  void run() {
    for (const auto &[recipe, access] : plan_.accesses)
      if (!access.affine && !access.isReplaced)
        straighten(recipe);
    for (Recipe *test : body_)
      if (test->bits() == 1 && (test->is(Op::Compare) || test->is(Op::Phi)))
        fold(test);
    if (adopted_.empty() && plan_.finalStores.empty())
      return;
    copy_if(adopted_, std::back_inserter(plan_.limits),
            [](const Recipe *limit) { return !limit->isAllOnes(); });
    plan_.builder.moveTo(plan_.body, body_.front());
    for (Recipe *recipe : body_)
      replace(recipe);
    rebuild(plan_);
  }

private:
  void adopt(const Course &course, bool gains) {
    adopted_.insert(plan_.builder.index(-1));
    for (const auto &[limit, technique] : course.premises) {
      adopted_.insert(limit);
      if (gains && !technique.empty())
        plan_.credit(technique);
    }
  }

  void straighten(Recipe *access) {
    const auto course = courses_.of(access->operand(0));
    if (!course)
      return;
    adopt(*course, /*gains=*/true);
    if (plan_.techniques.empty() && course->step != 0)
      plan_.credit(technique::splitRange);
    setAffine(plan_, access, course->start, course->step);
  }

  void fold(Recipe *test) {
    const auto course = courses_.of(test);
    if (!course || !course->isLimited())
      return;
    const auto *outcome = dyn_cast<SCEVUnknown>(course->start);
    adopt(*course, outcome || steers(test));
    if (outcome)
      plan_.stretch->outcomes.push_back(outcome->getValue());
  }

  void replace(Recipe *recipe) {
    const auto course = courses_.known(recipe);
    if (!course || recipe->is(Op::Induction) ||
        any_of(course->premises, [&](const auto &each) { return !adopted_.contains(each.limit); }))
      return;
    Builder &build = plan_.builder;
    Recipe *start = plan_.plan.liveIn(course->start);
    Recipe *induction =
        build.make(Op::Induction, recipe->type(),
                   {start, build.integer(build.intType(recipe->bits()), course->step)});
    // The view has the scalar loop go on from its own value if no stretch starts.
    for (Carried &carried : plan_.carried)
      if (carried.recipe == recipe) {
        carried.recipe = induction;
        carried.view.compute = [](Builder &, Recipe *state, auto) { return state; };
      }
    recipe->replaceAllUsesWith(course->step == 0 ? start : induction);
  }

  LoopPlan &plan_;
  Courses courses_;
  SmallVector<Recipe *, 32> body_;
  /// The limits that the stretch keeps to.
  SmallSetVector<Recipe *, 8> adopted_;
};

} // namespace

void splitRange(LoopPlan &plan) {
  if (plan.body->body().empty())
    return;
  plan.builder.moveTo(plan.body);
  Splitter(plan).run();
}

} // namespace lanewise::vectorize
