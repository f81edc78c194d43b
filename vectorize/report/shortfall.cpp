// To be chosen is not yet to be vectorized. A plan may have one lane, or do no more in vectors than
// feed a cycle that runs lane by lane.
#include "vectorize/report/shortfall.hpp"

#include "vectorize/loop/lower/lowering.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isSerial(const LoopPlan &plan, const Recipe *value) {
  while (value->kind() == OpKind::Cast && !plan.serialCycleOf.contains(value))
    value = value->operand(0);
  return plan.serialCycleOf.contains(value);
}

bool hasVectorResult(const LoopPlan &plan) {
  return !plan.exits().empty() || any_of(recipesIn(plan.body), [&](const Recipe *recipe) {
    if (recipe->is(Op::Store))
      return !isSerial(plan, recipe) && !isSerial(plan, recipe->data());
    return recipe->isScan();
  });
}

} // namespace

Verdict shortfallOf(const Lowered &lowered) {
  const LoopPlan &plan = lowered.source;
  const bool hasOneLane = lowered.candidate.stages.front().width == 1;
  const auto uses = [techniques = lowered.techniques()](StringRef technique) {
    return is_contained(techniques, technique);
  };
  if (hasOneLane ? plan.analyses.options.width == 1
                 : !uses("serial cycle") && !uses("colliding update"))
    return {Refusal::None, "", ""};
  if (!plan.obstacle)
    return {Refusal::Unprofitable, "its best plan has one lane, which is scalar code", ""};
  Verdict verdict = *plan.obstacle;
  if (hasOneLane) {
    verdict.reason += ", so it runs as scalar code";
  } else if (hasVectorResult(plan) || uses("mask as bitmap")) {
    // The plan holds an update of bits as a cycle, which lowering does for all lanes at once.
    verdict.refusal = Refusal::None;
    verdict.reason += ", so that part runs lane by lane";
  } else {
    verdict.reason += ", so only its terms are computed in vectors";
  }
  return verdict;
}

} // namespace lanewise::vectorize
