// The time of a whole loop of a given length: its stages, its stalls, and what scalar code does.
#include "vectorize/loop/loop_cycles.hpp"

#include "vectorize/loop/first_look.hpp"
#include "vectorize/loop/lower/techniques.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include <cmath>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// A masked store passes nothing on to a load, so the next row of a nest that updates the same
/// elements waits for it.
double rowStall(const Lowered &lowered, unsigned length) {
  const LoopPlan &plan = lowered.source;
  const Loop *rows = plan.loop.getParentLoop();
  const Stage &last = lowered.candidate.stages.back();
  constexpr unsigned hidingSteps = 4;
  if (!rows || !last.masked || length % last.width == 0 || length > hidingSteps * last.width)
    return 0;
  const bool updates = any_of(plan.accesses, [&](const auto &entry) {
    const auto &[store, access] = entry;
    return store->is(Op::Store) && access.affine &&
           plan.analyses.evolution.isLoopInvariant(access.affine->start, rows) &&
           any_of(plan.accesses, [&](const auto &other) {
             return other.first->is(Op::Load) && other.second.pointer == access.pointer;
           });
  });
  return updates ? 2 * plan.analyses.target.cyclesOf(Work::BlockedReload) : 0;
}

} // namespace

double reloadStall(const LoopPlan &plan, const Stage &stage) {
  double stall = 0;
  for (const auto &[load, distance] : plan.reloads) {
    if (isForwarded(plan.accessOf(load), stage.width))
      continue;
    const double steps = std::max(1.0, static_cast<double>(distance) / stage.lanes());
    const bool matches = distance % stage.width == 0;
    if (stage.width > 1 && (distance >= stage.lanes() || !matches))
      stall = std::max(stall,
                       plan.analyses.target.cyclesOf(matches ? Work::Reload : Work::BlockedReload) /
                           steps);
  }
  return stall;
}

double remainderCycles(const ScalarCost &scalar, unsigned length, Odds odds, unsigned innerLength) {
  constexpr double counting = 0.4;
  return scalar.cyclesFor(length, odds, innerLength) + counting * length;
}

double meanOf(function_ref<double(Odds)> value) {
  return std::cbrt(value(Odds::Cheap) * value(Odds::Even) * value(Odds::Dear));
}

double cyclesFor(const Trial &trial, const ScalarCost &scalar, unsigned length, Odds odds,
                 unsigned innerLength) {
  Lowered &lowered = *trial.lowered;
  const unsigned looks = firstLookOf(lowered.source);
  // A stretch is tried more than once, and the scalar loop counts down to each try.
  const double stretchCycles = lowered.source.limits.empty() ? 0 : 20;
  if (length < lowered.candidate.minimumIterations || length <= looks)
    return scalar.cyclesFor(length, odds, innerLength) +
           (lowered.source.loop.isOutermost() ? 0 : stretchCycles);
  const Stage &main = lowered.candidate.stages.front();
  // The step that finds an exit is run for nothing, and so is one of each later stage.
  const bool searches = !lowered.source.exits().empty();
  const unsigned rolled = length * lowered.source.fields;
  // The scalar loop steps over the end of a stretch.
  const unsigned left = lowered.expect(rolled) / lowered.source.fields + searches + looks +
                        !lowered.source.limits.empty();
  for (Recipe *loop : searches ? lowered.stageLoops : Recipes())
    if (loop && loop->parent() && loop->frequency == 0)
      loop->frequency = loop->parent()->frequency = 1;
  return trial.cost().cyclesOf(lowered.plan.root(), odds, innerLength) +
         remainderCycles(scalar, left, odds, innerLength) +
         static_cast<double>(rolled) / main.lanes() * reloadStall(lowered.source, main) +
         rowStall(lowered, rolled) + stretchCycles;
}

} // namespace lanewise::vectorize
