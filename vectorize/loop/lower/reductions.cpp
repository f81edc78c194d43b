// Scans of which only the final value is needed. Each lane folds its own terms, and the lanes are
// folded after the loop.
#include "vectorize/loop/lower/quiet_lanes.hpp"
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/loop/transform/cycles.hpp"
#include "vectorize/plan/combiner.hpp"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The operator that gives the same on the terms as they are before their extension or their shift
/// to the right, if there is one. Its identity must not show, so some lane must have a term.
std::optional<Combiner> earlierCombinerOf(const Step &step, const Recipe *scan) {
  const Recipe *term = scan->operand(1);
  const bool shifts = (term->is(Op::AShr) || term->is(Op::LShr)) && term->operand(1)->integer();
  if (!(term->isExtension() || shifts) || term->operand(0)->bits() < 8 || scan->mask() ||
      !step.source.breaks().empty())
    return std::nullopt;
  const bool addsZeros = term->is(Op::ZExt) || (term->is(Op::LShr) && !term->operand(1)->isZero());
  if (const auto wins = winningPredicate(scan->combiner()))
    return combinerThatWinsOn(addsZeros ? ICmpInst::getUnsignedPredicate(*wins) : *wins);
  return is_contained({Combiner::And, Combiner::Or, Combiner::Xor}, scan->combiner())
             ? std::optional(scan->combiner())
             : std::nullopt;
}

void lowerCommutative(Step &step, Recipe *scan) {
  Builder &build = step.build;
  const auto earlier = earlierCombinerOf(step, scan);
  const Combiner combiner = earlier.value_or(scan->combiner());
  Recipe *terms = earlier ? scan->operand(1)->operand(0) : scan->operand(1);
  const FastMathFlags math = scan->details.math;
  Recipe *identity = identityOf(build, combiner, step.vectorType(terms->type()));
  Recipe *idle =
      combiner == Combiner::FAdd && math.noSignedZeros() ? build.zero(identity->type()) : identity;
  const Recipes phis = step.eachPart([&](unsigned part) {
    Recipe *phi = step.carry(identity);
    Recipe *term = step.vector(terms, part);
    Recipe *mask = step.active(part, scan->mask());
    // An idle lane's term could raise a float flag.
    if (scan->type()->isFloatingPointTy())
      term = withIdleLanes(build, std::exchange(mask, nullptr), term, idle);
    phi->addOperand(build.select(mask, combine(build, combiner, phi, term, math), phi));
    return phi;
  });
  step.note("reduction", phis.front());
  step.finishWith(scan, [=, &step, &build] {
    Recipe *all = reduceLanes(build, step.after(phis), combiner, math);
    if (const Recipe *term = scan->operand(1); earlier)
      all = term->isExtension() ? build.cast(term->op(), all, scan->type())
                                : build.binary(term->op(), all, step.uniform(term->operand(1)));
    return combine(build, scan->combiner(), step.initial(scan), all, math);
  });
}

/// h = a * h + x with a fixed a. A lane takes every nth term with a^n, and powers of a join the
/// lanes.
void lowerPolynomial(Step &step, Recipe *scan) {
  Builder &build = step.build;
  const FastMathFlags math = scan->details.math;
  const unsigned width = step.width;
  Recipes powers{step.uniform(scan->operand(2))};
  for (unsigned lanes = 1; lanes < step.lanes(); lanes *= 2)
    powers.push_back(times(build, powers.back(), powers.back(), math));
  Recipe *zero = build.zero(step.vectorType(scan->type()));
  const Recipes phis = step.eachPart([&](unsigned part) {
    Recipe *initial = zero;
    if (part == step.parts - 1)
      initial =
          build.make(Op::Insert, zero->type(), {zero, step.initial(scan), build.index(width - 1)});
    Recipe *phi = step.carry(initial);
    phi->addOperand(plus(build, times(build, phi, build.splat(powers.back(), width), math),
                         step.vector(scan->operand(1), part), math));
    return phi;
  });
  step.note("polynomial reduction", phis.front());
  step.finishWith(scan, [=, &step, &build] {
    // Horner's rule on halves: the earlier half is worth a^(its size) times the later.
    const auto join = [&](Recipe *earlier, Recipe *later, unsigned distance) {
      return plus(
          build,
          times(build, earlier, build.splat(powers[Log2_32(distance)], earlier->width()), math),
          later, math);
    };
    Recipes vectors = step.after(phis);
    for (unsigned half = step.parts / 2; half > 0; half /= 2)
      for (unsigned part = 0; part < half; ++part)
        vectors[part] = join(vectors[part], vectors[part + half], half * width);
    Recipe *vector = vectors.front();
    for (unsigned half = width / 2; half > 0; half /= 2)
      vector = join(build.slice(vector, 0, half), build.slice(vector, half, half), half);
    return build.extract(vector, 0U);
  });
}

} // namespace

bool lowerReduction(Step &step, Recipe *scan) {
  if (scan->combiner() == Combiner::Affine) {
    if (lowerBitPacking(step, scan))
      return true;
    if (step.isMasked || !step.source.isInvariant(scan->operand(2)))
      return false;
    lowerPolynomial(step, scan);
    return true;
  }
  if (!scan->operand(2)->isAllOnes())
    return false;
  if (!lowerChoice(step, scan) && !lowerBitPacking(step, scan) && !lowerNarrowSum(step, scan))
    lowerCommutative(step, scan);
  return true;
}

std::optional<unsigned> runLimitOf(const LoopPlan &source) {
  std::optional<unsigned> least;
  const auto limitTo = [&](std::optional<unsigned> limit) {
    if (limit)
      least = std::min(*limit, least.value_or(*limit));
  };
  for (const Recipe &recipe : source.body->body()) {
    if (recipe.is(Op::Store))
      limitTo(packingLimit(source, &recipe));
    if (recipe.is(Op::Scan) && isReduction(&recipe) && !countOf(&recipe)) {
      limitTo(narrowSumLimit(&recipe));
      limitTo(choiceLimit(&recipe));
    }
  }
  return least;
}

} // namespace lanewise::vectorize
