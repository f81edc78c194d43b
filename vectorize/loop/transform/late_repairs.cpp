// A NaN passes through sums and products. So if a total comes out as a number, none of its terms
// needed a repair, and no step has to test for one.
//
//     for: s += repaired(a * b)         for: s += a * b
//                                       if (s is NaN) the scalar loop starts again
//
// That takes a loop without effects.
#include "vectorize/loop/transform/late_repairs.hpp"

#include "vectorize/plan/masks.hpp"
#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether the value is NaN whenever `source` is.
bool inheritsNaN(const Recipe *value, const Recipe *source, unsigned depth = 0) {
  constexpr unsigned maxDepth = 5;
  if (value == source || depth == maxDepth)
    return value == source;
  return (value->isMultiplyAdd() ||
          is_contained({Op::FAdd, Op::FSub, Op::FMul, Op::FNeg, Op::FPExt}, value->op())) &&
         any_of(value->operands(),
                [&](const Recipe *operand) { return inheritsNaN(operand, source, depth + 1); });
}

} // namespace

bool mendsOnlyNaN(const Repair &repair, const Recipe *usual) {
  return any_of(conjunctsOf({repair.condition}), [&](const Literal &literal) {
    const Recipe *test = literal.condition;
    return test->is(Op::Compare) &&
           test->predicate() == (literal.inverted ? CmpInst::FCMP_ORD : CmpInst::FCMP_UNO) &&
           test->operand(0) == usual && (test->operand(1) == usual || test->operand(1)->isZero());
  });
}

void leaveRepairsToSums(LoopPlan &plan) {
  const auto recipes = recipesIn(plan.body);
  if (!plan.loop.isInnermost() || plan.stretch || !plan.breaks().empty() ||
      any_of(recipes,
             [](const Recipe *recipe) { return recipe->is(Op::Store) || recipe->is(Op::Phi); }))
    return;
  Recipes dropped;
  for (Recipe *call : make_filter_range(recipes, std::mem_fn(&Recipe::isRepair))) {
    const Repair repair(call);
    const auto sum = find_if(plan.carried, [&](const Carried &value) {
      const Recipe *scan = value.recipe;
      return scan->is(Op::Scan) && scan->combiner() == Combiner::FAdd && scan->users().empty() &&
             scan->operand(2)->isAllOnes() && implies(call->mask(), scan->mask()) &&
             inheritsNaN(scan->operand(1), call);
    });
    if (sum == plan.carried.end() || !mendsOnlyNaN(repair, repair.usual[call->details.code]))
      continue;
    plan.witnesses.push_back(sum - plan.carried.begin());
    dropped.push_back(call);
  }
  for (Recipe *call : dropped)
    plan.replace(call, Repair(call).usual[call->details.code]);
  if (!dropped.empty()) {
    plan.credit("rare call");
    plan.prune();
  }
}

} // namespace lanewise::vectorize
