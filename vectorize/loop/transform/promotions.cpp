// C computes with a narrow variable as an int, and that can hide what its cycle is.
//
//     m = phi 0, n                            m = phi 0, n
//     n = smin (sext (trunc m)), x            n = smin m, x            if every n fits the narrow
//     type
#include "vectorize/loop/transform/narrow.hpp"

#include "vectorize/plan/ranges.hpp"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// A value's low bits, extended to its own size again.
struct Reextension {
  Recipe *source;
  unsigned bits;
  bool isSigned;
};

std::optional<Reextension> asReextension(const Recipe *recipe) {
  const APInt *constant =
      recipe->kind() == OpKind::Binary ? recipe->operand(1)->integer() : nullptr;
  Recipe *inner = constant || recipe->isExtension() ? recipe->operand(0) : nullptr;
  if (recipe->is(Op::And) && constant && constant->isMask())
    return Reextension{inner, constant->getActiveBits(), false};
  if (recipe->is(Op::AShr) && constant && constant->ult(recipe->bits()) && inner->is(Op::Shl) &&
      inner->operand(1) == recipe->operand(1))
    return Reextension{inner->operand(0),
                       recipe->bits() - static_cast<unsigned>(constant->getZExtValue()), true};
  if (recipe->isExtension() && inner->is(Op::Trunc) && inner->operand(0)->type() == recipe->type())
    return Reextension{inner->operand(0), inner->bits(), recipe->is(Op::SExt)};
  return std::nullopt;
}

/// The earliest value that has the same low bits.
const Recipe *sourceOfBits(const Recipe *value, unsigned bits) {
  if (const auto again = asReextension(value); again && again->bits >= bits)
    return sourceOfBits(again->source, bits);
  const bool resizes = value->isExtension() || value->is(Op::Trunc);
  return resizes && value->operand(0)->bits() >= bits ? sourceOfBits(value->operand(0), bits)
                                                      : value;
}

void dropRepeatedExtension(LoopPlan &plan, Recipe *recipe) {
  const auto again = asReextension(recipe);
  if (!again || !again->source->is(Op::Phi) || again->source->parent() != plan.body)
    return;
  const auto [phi, bits, isSigned] = *again;
  if (!Ranges().fits(phi->operand(1), bits, isSigned))
    return;
  Builder &build = plan.builder;
  if (Recipe *first = phi->operand(0); !Ranges().fits(first, bits, isSigned))
    plan.require(build.compare(CmpInst::ICMP_EQ,
                               build.resize(build.resize(first, bits), phi->bits(), isSigned),
                               first),
                 "range guard");
  recipe->replaceAllUsesWith(phi);
}

/// A choice between a phi and a term, by a comparison of the two in wider lanes.
void narrowTestOf(LoopPlan &plan, Recipe *choice) {
  Recipe *test = choice->operand(0);
  const auto arms = choice->operands().drop_front();
  if (!test->is(Op::Compare) || !choice->type()->isIntegerTy() ||
      !test->operand(0)->type()->isIntegerTy() || test->operand(0)->bits() <= choice->bits() ||
      none_of(arms, [](const Recipe *arm) { return arm->is(Op::Phi); }))
    return;
  const unsigned bits = choice->bits();
  Recipes sides;
  for (const Recipe *side : test->operands())
    if (const auto *arm = find_if(
            arms,
            [&](const Recipe *arm) { return sourceOfBits(arm, bits) == sourceOfBits(side, bits); });
        arm != arms.end())
      sides.push_back(*arm);
  for (const bool isSigned : {false, true})
    if (sides.size() == 2 && all_of(test->operands(), [&](const Recipe *side) {
          return Ranges().fits(side, bits, isSigned);
        })) {
      const auto predicate =
          isSigned ? test->predicate() : ICmpInst::getUnsignedPredicate(test->predicate());
      Recipe *narrow = plan.plan.create(Op::Compare, test->type(), sides, {.code = predicate});
      narrow->moveTo(choice->parent(), choice);
      choice->setOperand(0, narrow);
      return;
    }
}

/// The low bits of a minimum or maximum of a phi and a term that both fit them.
void narrowExtreme(LoopPlan &plan, Recipe *result) {
  const Recipe *extreme = result->operand(0);
  const auto extendsPhi = [](const Recipe *side) {
    return side->isExtension() && side->operand(0)->is(Op::Phi);
  };
  const bool isLeast = extreme->is(Intrinsic::smin) || extreme->is(Intrinsic::umin);
  if (!(isLeast || extreme->is(Intrinsic::smax) || extreme->is(Intrinsic::umax)) ||
      none_of(extreme->operands(), extendsPhi))
    return;
  const unsigned bits = result->bits();
  for (const bool isSigned : {false, true})
    if (all_of(extreme->operands(),
               [&](const Recipe *side) { return Ranges().fits(side, bits, isSigned); })) {
      Builder &build = plan.builder;
      build.moveBefore(result);
      const Intrinsic::ID onUnsigned = isLeast ? Intrinsic::umin : Intrinsic::umax;
      result->replaceAllUsesWith(build.intrinsic(
          isSigned ? extreme->details.code : onUnsigned,
          {build.resize(extreme->operand(0), bits), build.resize(extreme->operand(1), bits)}));
      return;
    }
}

} // namespace

void undoPromotions(LoopPlan &plan) {
  for (Recipe *recipe : recipesIn(plan.body))
    if (recipe->is(Op::Select))
      narrowTestOf(plan, recipe);
    else if (recipe->is(Op::Trunc))
      narrowExtreme(plan, recipe);
    else
      dropRepeatedExtension(plan, recipe);
  plan.builder.moveTo(plan.body);
  plan.prune();
}

} // namespace lanewise::vectorize
