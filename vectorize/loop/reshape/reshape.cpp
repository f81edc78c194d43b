#include "vectorize/loop/reshape/reshape.hpp"

#include "vectorize/analysis/limits.hpp"
#include "vectorize/loop/transform/bypass.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Has the plan count its iterations from the start of a stretch.
void restart(LoopPlan &plan) {
  ScalarEvolution &evolution = plan.analyses.evolution;
  Stretch &stretch = *plan.stretch;
  const auto moved = [&](const SCEV *start, const SCEV *step) {
    const SCEV *steps = evolution.getTruncateOrNoop(stretch.first(), step->getType());
    return evolution.getAddExpr(start, evolution.getMulExpr(step, steps));
  };
  for (Recipe &recipe : plan.body->body())
    if (recipe.is(Op::Induction))
      recipe.setOperand(0, plan.plan.liveIn(moved(plan.expressionOf(recipe.operand(0)),
                                                  plan.expressionOf(recipe.operand(1)))));
  for (Carried &carried : plan.carried) {
    if (carried.recipe->is(Op::Phi))
      carried.recipe->setOperand(0, plan.plan.liveIn(stretch.stateOf(*carried.phi)));
    carried.initial = carried.recipe->operand(0);
  }
  for (Access &access : make_second_range(plan.accesses)) {
    access.pointer = stretch.fromStart(access.pointer);
    if (access.affine)
      access.affine->start = moved(access.affine->start, access.affine->stride);
  }
  for (Assumption &assumption : plan.assumptions)
    if (auto *fits = std::get_if<assume::Fits>(&assumption)) {
      fits->value.low = moved(fits->value.low, fits->value.lowStride);
      fits->value.high = moved(fits->value.high, fits->value.highStride);
    }
}

/// In x[i] = f(x[n - 1 - i]) or f(x[k]), each side of the crossing is free of dependences.
bool crosses(const LoopPlan &plan) {
  ScalarEvolution &evolution = plan.analyses.evolution;
  const auto stores = make_filter_range(
      plan.accesses, [](const auto &entry) { return entry.first->is(Op::Store); });
  return any_of(plan.accesses, [&](const auto &entry) {
    const Access &read = entry.second;
    const auto opposes = [&](const auto &store) {
      const std::int64_t stride = strideOf(store.second);
      return stride != 0 &&
             (read.affine->stride->isZero() ||
              (strideOf(read) != 0 && (strideOf(read) < 0) != (stride < 0))) &&
             evolution.getPointerBase(store.second.pointer) ==
                 evolution.getPointerBase(read.pointer);
    };
    // A loop that writes at both ends stops in the middle anyway.
    const auto rewrites = [&](const auto &store) { return store.second.pointer == read.pointer; };
    return read.affine && any_of(stores, opposes) && none_of(stores, rewrites);
  });
}

} // namespace

std::int64_t strideOf(const Access &access) {
  return access.affine ? constantOf(access.affine->stride).value_or(0) : 0;
}

void setAffine(LoopPlan &plan, Recipe *access, const SCEV *start, std::int64_t stride) {
  ScalarEvolution &evolution = plan.analyses.evolution;
  const SCEV *step = evolution.getConstant(plan.builder.intType(64), stride, /*isSigned=*/true);
  plan.accesses[access].affine = Affine{start, step, {}};
  plan.accesses[access].pointer =
      evolution.getAddRecExpr(start, step, &plan.loop, SCEV::FlagAnyWrap);
}

void limitByAssumptions(LoopPlan &plan) {
  const Limits limits(plan.builder);
  plan.builder.moveTo(plan.body);
  llvm::erase_if(plan.assumptions, [&](const Assumption &assumption) {
    const auto *fits = std::get_if<assume::Fits>(&assumption);
    const auto *apart = std::get_if<assume::Apart>(&assumption);
    if (!fits && !apart)
      return false;
    Recipe *limit = fits ? limits.whileHolds(*fits) : limits.whileHolds(*apart);
    if (limit && !limit->isAllOnes()) {
      plan.limits.push_back(limit);
      plan.credit(fits ? "wrap guard" : "alias guard");
    }
    return limit != nullptr;
  });
}

Error reshape(LoopPlan &plan, bool mayReroll) {
  ScalarEvolution &evolution = plan.analyses.evolution;
  Stretch &stretch = *(plan.stretch = std::make_unique<Stretch>(plan.loop, evolution));
  plan.forgetErased();
  restart(plan);
  // A shorter loop would not repay the start of a stretch.
  constexpr unsigned minIterations = 24;
  if (const unsigned most = evolution.getSmallConstantMaxTripCount(&plan.loop);
      !plan.hasWideLanes && (most == 0 || most >= minIterations)) {
    promoteSteadyCells(plan);
    splitRange(plan);
    if (promoteOtherCells(plan))
      splitRange(plan);
    stretch.crosses = crosses(plan);
    if (stretch.crosses)
      plan.credit(technique::splitRange);
  }
  const auto carriesVector = [](const Carried &value) { return value.recipe->width() > 1; };
  if (mayReroll && none_of(plan.carried, carriesVector))
    reroll(plan);
  mergeStores(plan);
  bypassMaskedStores(plan);
  if (!plan.hasWideLanes)
    forwardStores(plan);
  if (plan.techniques.empty())
    return refuse(Refusal::Unprofitable, "no reshaping applies", "");

  stretch.repeats = stretch.crosses || !plan.limits.empty();
  if (!stretch.repeats)
    return Error::success();
  // Guards multiply the length by strides, and an exit may come long before its bound.
  constexpr std::int64_t longestStretch = 1 << 30;
  plan.limits.push_back(plan.builder.index(longestStretch));
  if (plan.iterations)
    plan.iterations = evolution.getMinusSCEV(
        plan.iterations,
        evolution.getMulExpr(stretch.first(),
                             evolution.getConstant(plan.iterations->getType(), plan.fields)));
  return Error::success();
}

} // namespace lanewise::vectorize
