// A weight or a shift that is given at run time is an `int`, and forces lanes of 32 bits on all
// that it touches. Most are far smaller, and a guard can say so:
//
//     clamp((x * w + round) >> s)        if w and round fit a byte:  the same in 16 bits
//
// Each such operand is replaced by one that is equal under the guard, and whose range is plain to
// see.
// The shift of a narrow value needs no guard, since it can be cut short.
#include "vectorize/loop/transform/usual_ranges.hpp"

#include "vectorize/loop/transform/composition.hpp"
#include "vectorize/plan/ranges.hpp"
#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Assumer {
public:
  Assumer(LoopPlan &plan, bool factors) : plan_(plan), build_(plan.builder), factors_(factors) {}

  void run() {
    const auto recipes = recipesIn(plan_.body);
    // Code that clamps from below expects negative weights.
    expectsSigns_ =
        any_of(recipes, [](const Recipe *recipe) { return recipe->is(Intrinsic::smax); });
    for (Recipe *recipe : recipes)
      if (recipe->varying && recipe->kind() == OpKind::Binary && recipe->type()->isIntegerTy() &&
          recipe->bits() > 16 && !plan_.serialCycleOf.contains(recipe))
        for (const unsigned side : {1U, 0U})
          bound(recipe, side);
  }

private:
  void bound(Recipe *recipe, unsigned side) {
    Recipe *given = recipe->operand(side);
    const Recipe *data = recipe->operand(1 - side);
    if (!plan_.isInvariant(given) || given->constant() || !isPlain(given))
      return;
    const auto fits = [&](unsigned bits) {
      return ranges_.fits(data, bits, true) || ranges_.fits(data, bits, false);
    };
    const bool isSigned = !ranges_.of(data).isAllNonNegative();
    Recipe *bounded = nullptr;
    if (side == 1 && fits(16) && (recipe->is(Op::AShr) || (recipe->is(Op::LShr) && !isSigned)))
      shorten(recipe);
    else if (factors_ && recipe->is(Op::Mul) && fits(8))
      bounded =
          isSigned || expectsSigns_ ? within(given, INT8_MIN, INT8_MAX) : within(given, 0, 256);
    else if (factors_ && recipe->is(Op::Mul) && fits(16))
      bounded = isSigned || expectsSigns_ ? within(given, INT16_MIN, INT16_MAX)
                                          : within(given, 0, UINT16_MAX);
    else if (factors_ && is_contained({Op::Add, Op::Sub}, recipe->op()) && fits(16) &&
             dependsOnLoad(data))
      bounded = within(given, expectsSigns_ ? INT8_MIN : 0, UINT8_MAX);
    if (bounded)
      recipe->setOperand(side, bounded);
  }

  /// A shift by 15 leaves what any longer one does, but for the top bit of an unsigned word.
  void shorten(Recipe *shift) {
    constexpr std::int64_t longest = 15;
    Recipe *data = shift->operand(0);
    Recipe *amount = shift->operand(1);
    if (ranges_.of(amount).getUnsignedMax().ule(longest))
      return;
    build_.moveBefore(shift);
    if (!ranges_.fits(data, 16, true))
      shift->setOperand(
          0, build_.binary(Op::And, data,
                           build_.resize(build_.compare(CmpInst::ICMP_ULE, amount, longest),
                                         data->bits(), /*isSigned=*/true)));
    shift->setOperand(
        1, build_.intrinsic(Intrinsic::umin, {amount, build_.integer(amount->type(), longest)}));
    shift->operand(0)->varying = true;
  }

  /// Whether a guard can compute it before anything else has run.
  static bool isPlain(const Recipe *value, unsigned depth = 0) {
    constexpr unsigned maxDepth = 6;
    return value->is(Op::LiveIn) ||
           (depth < maxDepth && value->isSpeculatable() && !value->is(Op::Load) &&
            all_of(
                value->operands(),
                [&](const Recipe *operand) { return isPlain(operand, depth + 1); }));
  }

  static bool dependsOnLoad(const Recipe *value, unsigned depth = 0) {
    constexpr unsigned maxDepth = 6;
    return value->is(Op::Load) ||
           (depth < maxDepth && value->isSpeculatable() &&
            any_of(
                value->operands(),
                [&](const Recipe *operand) {
                  return operand->varying && dependsOnLoad(operand, depth + 1);
                }));
  }

  /// Null if it is known to be within these already, or within a range that is no wider.
  Recipe *within(Recipe *given, std::int64_t low, std::int64_t high) {
    if (!ranges_.of(given).isSizeLargerThan(high - low + 1))
      return nullptr;
    build_.moveBefore(plan_.body);
    // The source may not use it in any iteration, and it may then be poison.
    Recipe *frozen = build_.freeze(given);
    Recipe *bounded =
        build_.add(build_.intrinsic(Intrinsic::umin, {build_.add(frozen, -low),
                                                      build_.integer(given->type(), high - low)}),
                   low);
    plan_.require(build_.compare(CmpInst::ICMP_EQ, bounded, frozen), factorGuard);
    return bounded;
  }

  LoopPlan &plan_;
  Builder &build_;
  bool factors_;
  bool expectsSigns_ = false;
  Ranges ranges_;
};

} // namespace

bool hasFactorsToGuard(const LoopPlan &plan) {
  Ranges ranges;
  const auto isNarrow = [&](const Recipe *value) {
    return ranges.fits(value, 16, true) || ranges.fits(value, 16, false);
  };
  return any_of(recipesIn(plan.body), [&](const Recipe *recipe) {
    if (recipe->is(Op::Compose))
      return !plan.loop.isOutermost() &&
             mayNarrowClamp(plan, recipe->algebra(), recipe->operands());
    return recipe->varying && recipe->is(Op::Mul) && recipe->bits() > 16 &&
           count_if(recipe->operands(),
                    [&](const Recipe *factor) {
                      return plan.isInvariant(factor) != isNarrow(factor) && !factor->constant();
                    }) == 2 &&
           count_if(recipe->operands(), isNarrow) == 1;
  });
}

void assumeUsualRanges(LoopPlan &plan, bool factors) { Assumer(plan, factors).run(); }

} // namespace lanewise::vectorize
