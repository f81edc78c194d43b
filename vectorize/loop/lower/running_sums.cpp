// A sum of another sum's running values, as in Adler's and Fletcher's checksums, without a scan.
//
//     a += x[i];  b += a;
//
// With n lanes, let A be a lane's sum of terms and B the sum of what A was before each step. A term
// in lane k is in n - k running values of its own step, and in n of each later one. So the running
// values add up to n * sum(B) + sum((n - k) * A), plus the initial value once for each iteration.
#include "vectorize/loop/lower/techniques.hpp"
#include "vectorize/plan/combiner.hpp"
#include "vectorize/target/instructions.hpp"

#include <numeric>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isPlainSum(const Recipe *scan) {
  return scan->is(Op::Scan) && scan->combiner() == Combiner::Add && scan->operand(2)->isAllOnes();
}

/// The sum of `scan`'s running values, if that is all they are used for.
Recipe *sumOver(const Recipe *scan) {
  if (!isPlainSum(scan) || scan->users().size() != 1)
    return nullptr;
  Recipe *user = scan->users().front();
  if (user->is(Op::Before))
    user = user->users().size() == 1 ? user->users().front() : nullptr;
  return user && isPlainSum(user) && user->users().empty() && !user->mask() &&
                 user->type() == scan->type()
             ? user
             : nullptr;
}

Recipe *countIterations(Step &step, Type *type) {
  Recipe *iterations = step.carry(step.build.zero(type));
  iterations->addOperand(step.build.add(iterations, step.lanes()));
  return iterations;
}

void finishSums(Step &step, const Recipe *scan, const Recipe *outer, Recipe *iterations,
                Recipe *terms, Recipe *runningSums) {
  Builder &build = step.build;
  Recipe *fromStart =
      build.add(step.initial(outer), build.mul(step.after(iterations), step.initial(scan)));
  step.setFinal(scan, build.add(step.initial(scan), terms));
  step.setFinal(outer, build.add(fromStart, runningSums));
}

/// As in `lowerSumOfSums`, with each vector as a step, and its weights applied at once.
void lowerSumOfByteSums(Step &step, Recipe *scan, Recipe *outer) {
  Builder &build = step.build;
  Recipe *zero = build.zero(build.vectorType(32, step.width / 4));
  Recipe *weights = build.integers(8, step.width, [&](int lane) {
    return step.width - lane - (outer->operand(1) == scan ? 0 : 1);
  });
  Recipe *sum = step.carry(zero);
  Recipe *earlier = step.carry(zero);
  Recipe *nextSum = sum;
  Recipe *nextEarlier = earlier;
  const Recipes weighted = step.eachPart([&](unsigned part) {
    Recipe *bytes = step.vector(scan->operand(1)->operand(0), part);
    Recipe *none = build.zero(bytes->type());
    bytes = build.select(step.active(part, scan->mask()), bytes, none);
    nextEarlier = build.add(nextEarlier, nextSum);
    nextSum = build.add(nextSum,
                        build.relane(native::sumDifferences(build, step.target, bytes, none), 32));
    Recipe *phi = step.carry(zero);
    if (const bool isMixed = step.target.dotsBytes(false, true);
        isMixed || step.target.dotsBytes(false, false)) {
      phi->addOperand(
          native::dotBytes(build, step.target, phi, {bytes, false}, {weights, isMixed}));
    } else {
      // With weights of up to 64, no pair saturates.
      Recipe *pairs = native::dotBytePairs(build, step.target, bytes, weights);
      phi->addOperand(build.add(
          phi, native::dotWords(build, step.target, pairs, build.integer(pairs->type(), 1))));
    }
    return phi;
  });
  sum->addOperand(nextSum);
  earlier->addOperand(nextEarlier);
  Recipe *iterations = countIterations(step, scan->type());
  step.note("sum of running sums", earlier);
  step.afterLoop([=, &step, &build] {
    const auto total = [&](ArrayRef<Recipe *> vectors) {
      return build.resize(reduceLanes(build, vectors, Combiner::Add), scan->bits());
    };
    Recipes running = step.after(weighted);
    running.front() = build.add(running.front(), build.mul(step.after(earlier), step.width));
    finishSums(step, scan, outer, iterations, total(step.after(sum)), total(running));
  });
}

} // namespace

bool lowerSumOfSums(Step &step, Recipe *scan) {
  if (step.isMasked || !step.source.breaks().empty())
    return false;
  Recipe *term = scan->operand(1);
  if (Recipe *inner = term->is(Op::Before) ? term->operand(0) : term; sumOver(inner) == scan)
    return true;
  Recipe *outer = sumOver(scan);
  if (!outer)
    return false;

  if (term->is(Op::ZExt) && term->operand(0)->bits() == 8 && scan->bits() <= 32 &&
      step.target.byteShuffle && step.width * 8 >= TargetDescription::blockBits &&
      step.width * 8 <= step.target.vectorBits) {
    lowerSumOfByteSums(step, scan, outer);
    return true;
  }

  Builder &build = step.build;
  Recipe *zero = build.zero(step.vectorType(scan->type()));
  const Recipes sums = step.eachPart([&](unsigned part) {
    Recipe *phi = step.carry(zero);
    phi->addOperand(build.add(
        phi, build.select(step.active(part, scan->mask()), step.vector(term, part), zero)));
    return phi;
  });
  Recipe *earlier = step.carry(zero);
  earlier->addOperand(
      std::accumulate(sums.begin(), sums.end(), earlier,
                      [&](Recipe *total, Recipe *sum) { return build.add(sum, total); }));
  Recipe *iterations = countIterations(step, scan->type());
  step.note("sum of running sums", earlier);

  step.afterLoop([=, &step, &build] {
    const unsigned ownStep = step.lanes() - (outer->operand(1) == scan ? 0 : 1);
    const Recipes totals = step.after(sums);
    Recipes weighted = step.eachPart([&](unsigned part) {
      return build.mul(totals[part], build.integers(scan->bits(), step.width, [&](int lane) {
        return ownStep - part * step.width - lane;
      }));
    });
    weighted.front() = build.add(weighted.front(), build.mul(step.after(earlier), step.lanes()));
    finishSums(step, scan, outer, iterations, reduceLanes(build, totals, Combiner::Add),
               reduceLanes(build, weighted, Combiner::Add));
  });
  return true;
}

} // namespace lanewise::vectorize
