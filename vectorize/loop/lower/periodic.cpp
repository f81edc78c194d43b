// A counter modulo a constant. If a step covers whole periods, the vector never changes, and all
// that depends only on it leaves the loop. Otherwise it moves on by an addition and a wrap.
#include "vectorize/loop/lower/techniques.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

using namespace llvm;

namespace lanewise::vectorize {

namespace {

/// The low bits of a counter with any step repeat too.
Recipe *lowerFraction(Step &step, Recipe *recipe, unsigned part) {
  const APInt *mask = recipe->is(Op::And) ? recipe->operand(1)->integer() : nullptr;
  if (!mask || mask->uge(step.lanes()) || !recipe->operand(0)->is(Op::Induction) || step.isMasked)
    return nullptr;
  Builder &build = step.build;
  const Recipe *counter = recipe->operand(0);
  const unsigned period = 1U << mask->getActiveBits();
  Recipe *lanes = build.integers(recipe->bits(), step.width, [&](unsigned lane) {
    return (part * step.width + lane) % period;
  });
  Recipe *first = inductionAt(step.lowered, counter, step.firstIteration());
  Recipe *moves = build.mul(lanes, build.splat(step.uniform(counter->operand(1)), step.width));
  return build.binary(Op::And, build.add(build.splat(first, step.width), moves),
                      mask->getSExtValue());
}

} // namespace

std::optional<unsigned> periodOf(const LoopPlan &source, Recipe *recipe) {
  constexpr unsigned maxPeriod = 128;
  if (!recipe->is(Op::And) && !recipe->is(Op::URem))
    return std::nullopt;
  const Recipe *counter = recipe->operand(0);
  const APInt *constant = recipe->operand(1)->integer();
  if (!constant || constant->uge(maxPeriod) || !counter->countsUp())
    return std::nullopt;
  if (recipe->is(Op::And))
    return constant->isMask() ? std::optional(constant->getZExtValue() + 1) : std::nullopt;

  // Where the counter itself wraps, the sequence would skip.
  const SCEV *first = source.expressionOf(counter->operand(0));
  if (constant->isZero() || !first)
    return std::nullopt;
  ScalarEvolution &evolution = source.analyses.evolution;
  if (counter->bits() == 64 && evolution.isKnownNonNegative(first))
    return constant->getZExtValue();
  if (source.fields > 1)
    return std::nullopt;
  const SCEV *wide =
      evolution.getZeroExtendExpr(evolution.getAddRecExpr(first, evolution.getOne(first->getType()),
                                                          &source.loop, SCEV::FlagAnyWrap),
                                  source.builder.intType(2 * counter->bits()));
  return isa<SCEVAddRecExpr>(wide) ? std::optional(constant->getZExtValue()) : std::nullopt;
}

Recipe *lowerPeriodic(Step &step, Recipe *recipe, unsigned part) {
  const auto period = periodOf(step.source, recipe);
  if (!period)
    return lowerFraction(step, recipe, part);
  Builder &build = step.build;
  constexpr unsigned bits = 8;
  const auto wrapped = [&](Recipe *sum) {
    return isPowerOf2_32(*period)
               ? build.binary(Op::And, sum, *period - 1)
               : build.intrinsic(Intrinsic::umin, {sum, build.sub(sum, *period)});
  };
  Recipe *counter = inductionAt(step.lowered, recipe->operand(0),
                                step.isMasked ? step.iteration() : step.firstIteration());
  Recipe *first =
      build.resize(build.binary(recipe->op(), counter, step.uniform(recipe->operand(1))), bits);
  Recipe *value = wrapped(
      build.add(build.splat(first, step.width), build.integers(bits, step.width, [&](int lane) {
        return (part * step.width + lane) % *period;
      })));
  if (const unsigned advance = step.lanes() % *period; advance && !step.isMasked) {
    value = step.carry(value);
    step.atEnd([=, &build] {
      Recipe *sum = build.add(value, advance);
      value->addOperand(build.intrinsic(Intrinsic::umin, {sum, build.sub(sum, *period)}));
    });
  }
  step.note("periodic index", step.loop());
  return build.resize(value, recipe->bits());
}

} // namespace lanewise::vectorize
