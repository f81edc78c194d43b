// A vector of the source is one wide lane, so dependences, guards and prices work as for scalars.
// Such a lane cannot be idle, run serially or be looked up, so this admits only what needs none of
// that.
//
//     s = phi s0, t;  t = add <4 x i32> s, x        t = scan add s0, x
#include "vectorize/loop/transform/wide_lanes.hpp"

#include "vectorize/analysis/shapes.hpp"
#include "vectorize/plan/combiner.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isVector(const Recipe *value) { return value->type()->isVectorTy(); }

/// The operator by which `user` adds a term to `total`, if the order of the terms is free.
std::optional<Combiner> gathers(const Recipe *user, const Recipe *total) {
  if (user->type()->isFPOrFPVectorTy() && !user->details.math.allowReassoc())
    return std::nullopt;
  if (user->isMultiplyAdd())
    return user->operand(2) == total ? std::optional(Combiner::FAdd) : std::nullopt;
  return combinerOf(user);
}

/// Follows the phi's only uses around the loop. So no term depends on it, and nothing reads a
/// partial result.
bool makeReduction(LoopPlan &plan, Carried &carried) {
  Builder &build = plan.builder;
  Recipe *phi = carried.recipe;
  std::optional<Combiner> combiner;
  Recipe *terms = nullptr;
  FastMathFlags math = FastMathFlags::getFast();
  for (Recipe *total = phi;;) {
    if (total->users().size() != 1)
      return false;
    Recipe *user = total->users().front();
    if (user == phi && terms)
      break;
    if (!gathers(user, total) || (combiner && gathers(user, total) != combiner))
      return false;
    combiner = gathers(user, total);
    math &= user->details.math;
    Recipe *term = user->isMultiplyAdd()
                       ? build.binary(Op::FMul, user->operand(0), user->operand(1), math)
                       : user->operand(user->operand(0) == total ? 1 : 0);
    terms = terms ? combine(build, *combiner, terms, term, math) : term;
    total = user;
  }
  carried.recipe = build.make(Op::Scan, phi->type(), {phi->operand(0), terms, build.boolean(true)},
                              {.code = static_cast<unsigned>(*combiner), .math = math});
  return true;
}

bool widens(const LoopPlan &plan, const Recipe &recipe) {
  constexpr unsigned maxScalarBits = 64;
  if (recipe.mask() || recipe.is(Op::Break) || recipe.bits() > maxScalarBits)
    return false;
  if (!isVector(&recipe) && none_of(recipe.operands(), isVector))
    return true;
  // The back end takes divisions, and lanes of a few bits, apart.
  if (recipe.isDivision() || (recipe.bits() > 1 && recipe.bits() < 8))
    return false;
  if (recipe.kind() == OpKind::Memory)
    return plan.accessOf(&recipe).affine && (recipe.is(Op::Load) || recipe.operand(0)->varying);
  if (recipe.is(Op::Extract) || recipe.is(Op::Insert)) {
    const APInt *index = recipe.operands().back()->integer();
    return index && index->ult(recipe.operand(0)->width());
  }
  if (recipe.is(Op::Intrinsic) && !isTriviallyVectorizable(recipe.details.code))
    return all_of(recipe.operands(),
                  [](const Recipe *operand) { return isVector(operand) || !operand->varying; });
  return recipe.is(Op::Scan) || recipe.isSpeculatable();
}

} // namespace

Error prepareWideLanes(LoopPlan &plan) {
  if (!plan.hasWideLanes)
    return Error::success();
  const std::string hint = "write it on single elements, and Lanewise will choose the width";
  plan.builder.moveTo(plan.body);
  for (Carried &carried : plan.carried)
    if (isVector(carried.recipe) && !makeReduction(plan, carried))
      return refuse(Refusal::Recurrence, "one of its vectors needs that of the iteration before",
                    hint);
  plan.prune();
  inferShapes(plan);
  if (!all_of(plan.body->body(), [&](const Recipe &recipe) { return widens(plan, recipe); }))
    return refuse(Refusal::UnsupportedType,
                  "it already works on vectors, in a form that cannot be widened", hint);
  const TargetDescription &target = plan.analyses.target;
  const auto leavesRoom = [&](const Recipe &recipe) {
    const Recipe *data = recipe.data();
    const bool hasWiderForm = target.avx2 || data->type()->isFPOrFPVectorTy();
    return recipe.varying && isVector(data) && data->bits() > 1 &&
           data->bits() * data->width() <
               (hasWiderForm ? target.vectorBits : TargetDescription::blockBits);
  };
  if (none_of(plan.body->body(), leavesRoom))
    return refuse(Refusal::Unprofitable, "its vectors fill the registers already", "");
  constexpr unsigned maxWideLanes = 16;
  plan.maxLanes = std::min(plan.maxLanes, maxWideLanes);
  plan.credit("wider vectors");
  return Error::success();
}

} // namespace lanewise::vectorize
