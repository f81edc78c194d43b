#include "vectorize/loop/analyze.hpp"

#include "vectorize/analysis/accesses.hpp"
#include "vectorize/analysis/import.hpp"
#include "vectorize/analysis/read_ahead.hpp"
#include "vectorize/analysis/shapes.hpp"
#include "vectorize/loop/reshape/reshape.hpp"
#include "vectorize/loop/transform/alternation.hpp"
#include "vectorize/loop/transform/bypass.hpp"
#include "vectorize/loop/transform/cycles.hpp"
#include "vectorize/loop/transform/groups.hpp"
#include "vectorize/loop/transform/half_floats.hpp"
#include "vectorize/loop/transform/late_repairs.hpp"
#include "vectorize/loop/transform/narrow.hpp"
#include "vectorize/loop/transform/reload.hpp"
#include "vectorize/loop/transform/schedule.hpp"
#include "vectorize/loop/transform/selects.hpp"
#include "vectorize/loop/transform/sink_stores.hpp"
#include "vectorize/loop/transform/usual_ranges.hpp"
#include "vectorize/loop/transform/wide_integers.hpp"
#include "vectorize/loop/transform/wide_lanes.hpp"
#include "vectorize/plan/verifier.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

Error transform(LoopPlan &plan, const Reading &reading, bool classifies) {
  if (!reading.reshapes) {
    mergeStores(plan);
    bypassMaskedStores(plan);
  } else if (Error error = reshape(plan, reading.mayReroll)) {
    return error;
  }
  if (Error error = prepareWideLanes(plan))
    return error;
  closeAlternations(plan);
  undoPromotions(plan);
  inferShapes(plan);
  if (classifies)
    classifyCycles(plan, reading.assumesNarrowFactors);
  leaveRepairsToSums(plan);
  if (plan.fields > 1 && plan.breaks() != plan.exits())
    return refuse(Refusal::Recurrence, "a NaN would stop it between two fields", "");
  if (Error error = splitWideIntegers(plan))
    return error;
  describeAccesses(plan);
  Expected<Dependences> dependences = findDependences(plan);
  if (!dependences)
    return dependences.takeError();
  if (Error error = protectRegisters(plan, *dependences))
    return error;
  // A sunk store no longer uses its scan, which may let that fuse.
  sinkStores(plan, *dependences);
  fuseChoices(plan, *dependences);
  reloadDelays(plan, *dependences);

  SourceOrder sourceOrder;
  for (const Recipe *recipe : recipesIn(plan.body))
    sourceOrder.try_emplace(recipe, sourceOrder.size());
  if (Error error = schedule(plan, *dependences))
    return error;
  // Serial cycles vary, whatever their operands do.
  inferShapes(plan);
  if (Error error = checkReadAhead(plan, sourceOrder))
    return error;
  if (plan.hasWideLanes && !plan.serialCycles.empty())
    return make_error<Refused>(*plan.obstacle);
  const std::vector<Record> records = gatherRecords(plan, *dependences);
  if (Error error = assumeIndependence(plan, *dependences))
    return error;
  formGroups(plan, records);
  if (plan.stretch && plan.stretch->repeats)
    limitByAssumptions(plan);
  plan.prune();
  widenHalves(plan);
  sinkClamps(plan);
  mergeArms(plan);
  fuseRoundings(plan);
  assumeUsualRanges(plan, reading.assumesNarrowFactors);
  narrowTypes(plan);
  inferShapes(plan);
  return verifyPlan(plan.plan);
}

} // namespace

Expected<std::unique_ptr<LoopPlan>> analyzeLoop(Loop &loop, const Analyses &analyses,
                                                const Reading &reading) {
  auto plan = std::make_unique<LoopPlan>(loop, analyses);
  if (Error error = importLoop(*plan, reading.assumesUnitStrides))
    return error;

  Error error = transform(*plan, reading, /*classifies=*/true);
  if (!error)
    return plan;
  const auto isClassified = [](const Carried &value) {
    return !value.recipe->is(Op::Induction) && !value.recipe->is(Op::Phi);
  };
  if (!error.isA<Refused>() || none_of(plan->carried, isClassified))
    return error;

  // A scan on a cycle through memory cannot run for all lanes at once, but its phi can run
  // serially.
  plan = std::make_unique<LoopPlan>(loop, analyses);
  cantFail(importLoop(*plan, reading.assumesUnitStrides));
  if (errorToBool(transform(*plan, reading, /*classifies=*/false)))
    return error;
  consumeError(std::move(error));
  return plan;
}

} // namespace lanewise::vectorize
