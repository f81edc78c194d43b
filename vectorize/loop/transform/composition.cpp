// A cycle may carry a tuple, or clamp its value, and still be a scan: of maps, not of numbers.
//
//     a = phi a0, t                  m = compose linear 1, 1, x, 1, 0, 0
//     b = phi b0, a                  t = member 0 of a0, m
//     t = a + b + x                  a = before t, and likewise b
//
// Minima and maxima do not survive a sum that wraps, so such maps have conditions. The first
// iteration that breaks one has the right values up to there, so its test is reliable, and it hands
// the rest of the loop to scalar code.
#include "vectorize/loop/transform/composition.hpp"

#include "vectorize/loop/transform/usual_ranges.hpp"
#include "vectorize/plan/algebra.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

std::optional<Composition> compositionOf(Builder &build, ArrayRef<Recipe *> phis,
                                         ArrayRef<Recipe *> cycle) {

  const Recipe *first = phis.front();
  if (phis.size() > Composition::maxTuple || !is_contained({8U, 16U, 32U, 64U}, first->bits()) ||
      first->type()->isVectorTy() || first->type()->isPointerTy() ||
      any_of(phis, [&](const Recipe *phi) { return phi->type() != first->type(); }))
    return std::nullopt;
  if (phis.size() == 1)
    return clampMapOf(build, phis.front(), cycle);
  const Recipes nexts = map_to_vector<4>(phis, [](const Recipe *phi) { return phi->operand(1); });
  auto map = linearMapOf(build, phis, nexts, cycle);
  if (!map)
    return extremeMapOf(build, phis, cycle);
  // The zeros of a matrix make NaN of an infinity, where the source has no product at all.
  for (size_t index = 0; index < nexts.size() && first->type()->isFloatingPointTy(); index += 2)
    map->conditions.push_back(
        build.compare(CmpInst::FCMP_ORD, nexts[index], nexts[(index + 1) % nexts.size()]));
  return map;
}

} // namespace

void Conditions::assumeWithin(Recipe *value, const ConstantRange &range) {
  if (range.contains(ranges_.of(value)))
    return;
  const auto number = [&](const APInt &bits) {
    return build_.integer(value->type(), bits.getSExtValue());
  };
  tests.push_back(build_.compare(CmpInst::ICMP_ULT, build_.add(value, number(-range.getLower())),
                                 number(range.getUpper() - range.getLower())));
}

void Conditions::assumeNonNegative(Recipe *value) {
  assumeWithin(value, ConstantRange::getFull(value->bits() - 1).zeroExtend(value->bits()));
}

void Conditions::assumeSpare(Recipe *value, unsigned bits) {
  assumeWithin(value, ConstantRange::getFull(value->bits() - bits).signExtend(value->bits()));
}

void Conditions::assumeSmallTerm(Recipe *value, ArrayRef<Recipe *> cycle) {
  const auto sums = count_if(cycle, [](const Recipe *recipe) {
    return recipe->is(Op::Add) || recipe->is(Op::Sub) || recipe->is(Intrinsic::sadd_sat) ||
           recipe->is(Intrinsic::ssub_sat) || recipe->is(Intrinsic::uadd_sat) ||
           recipe->is(Intrinsic::usub_sat);
  });
  assumeSpare(value, Maps::spareBitsOfTerms + Log2_64_Ceil(sums));
}

void composeCycle(LoopPlan &plan, ArrayRef<Recipe *> cycle, bool narrows) {
  Builder &build = plan.builder;
  const Recipes phis =
      filter_to_vector<4>(cycle, [](const Recipe *recipe) { return recipe->is(Op::Phi); });
  auto map = phis.empty() ? std::nullopt : compositionOf(build, phis, cycle);
  // Where the phis only trade places, there is nothing to compute.
  if (!map || phis.size() == cycle.size() || any_of(map->conditions, std::mem_fn(&Recipe::isZero)))
    return;
  if (Recipe *fits = narrows ? narrowClamp(plan, phis.front(), *map) : nullptr) {

    plan.require(fits, factorGuard);
    // The loop needs its second version even if the guard always passes.
    plan.credit(factorGuard);
  }
  Recipe *holds = nullptr;
  for (Recipe *condition : map->conditions)
    if (plan.isInvariant(condition))
      plan.require(build.freeze(condition), "range guard");
    else
      holds = build.both(holds, build.freeze(condition));
  if (holds)
    build.breakIf(build.invert(holds))->details.code = LoopPlan::bailOut;

  Type *type = map->coefficients.front()->type();
  Recipe *compose = build.make(Op::Compose, type, map->coefficients,
                               {.code = static_cast<unsigned>(map->algebra), .math = map->math});
  View view;
  if (type != phis.front()->type())
    view.compute = [bits = phis.front()->bits()](Builder &build, Recipe *state,
                                                 ArrayRef<Recipe *>) {
      return build.resize(state, bits, /*isSigned=*/true);
    };
  SmallVector<std::pair<Recipe *, Recipe *>> replacements;
  for (const auto [index, phi] : enumerate(phis)) {
    Recipe *initial = phi->operand(0);
    Recipe *member = build.make(
        Op::Member, type,
        {view.compute ? build.resize(initial, laneBits(type), map->isSigned) : initial, compose},
        {.code = static_cast<unsigned>(index)});
    for (Carried &carried : plan.carried)
      if (carried.recipe == phi)
        carried = {carried.phi, member, carried.initial, view};
    replacements.emplace_back(phi->operand(1), view.of(build, member));
    replacements.emplace_back(phi, view.of(build, build.make(Op::Before, type, {member})));
  }
  for (const auto &[old, value] : replacements)
    old->replaceAllUsesWith(value);
}

} // namespace lanewise::vectorize
