// Statements change places here whenever a dependence asks for it:
//
//     a[i] = b[i - 1];        b[i] = c[i];
//     b[i] = c[i];            a[i] = b[i - 1];
//
// Any order of the dependence graph's components keeps every dependence between them, and running
// a component lane by lane in source order keeps those within it.
#include "vectorize/loop/transform/schedule.hpp"

#include <utility>

#include "vectorize/analysis/graph.hpp"
#include "vectorize/loop/transform/composition.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

struct Order {
  std::vector<Recipes> components;
  /// A dependence between iterations that lies on a cycle, if there is one.
  const Dependence *cyclic = nullptr;
  /// One that starts in an inner loop, which cannot run lane by lane.
  const Dependence *nested = nullptr;
};

/// Dependences of `lanes` iterations or more are between steps, and hold by themselves.
Order orderFor(const LoopPlan &plan, const Dependences &dependences, unsigned lanes) {
  DependenceGraph graph(plan);
  const Recipes breaks = plan.breaks();
  for (size_t index = 1; index < breaks.size(); ++index)
    graph.addEdge(breaks[index - 1], breaks[index]);
  for (const Dependence &edge : dependences.edges)
    if (std::cmp_less(edge.distance, lanes) && edge.from->parent() && edge.to->parent())
      graph.addEdge(plan.outermost(edge.from), plan.outermost(edge.to));

  Order order{graph.components(breaks)};
  DenseMap<const Recipe *, size_t> componentOf;
  for (const auto &[number, members] : enumerate(order.components))
    for (const Recipe *member : members)
      componentOf[member] = number;
  for (const Dependence &edge : dependences.edges) {
    const Recipe *source = plan.outermost(edge.from);
    if (edge.distance <= 0 || std::cmp_greater_equal(edge.distance, lanes) ||
        componentOf[source] != componentOf[plan.outermost(edge.to)])
      continue;
    if (!order.cyclic || edge.isCertain)
      order.cyclic = &edge;
    if (source && source->is(Op::Loop) && (!order.nested || edge.isCertain))
      order.nested = &edge;
  }
  return order;
}

Verdict describe(const Dependence &edge) {
  const auto name = [](const Recipe *access) {
    return (access->is(Op::Store) ? "the store" : "the load") + onLine(access->details.origin);
  };
  if (!edge.isCertain && edge.from->operand(0) == edge.to->operand(0))
    return {Refusal::Dependence,
            "iterations may update the same element" + onLine(edge.to->details.origin), ""};
  if (edge.isCertain)
    return {Refusal::Dependence,
            name(edge.to) + " must wait for " + name(edge.from) + " in an earlier iteration",
            "write the results to another array, if the algorithm allows"};
  return {Refusal::Dependence,
          name(edge.to) + " may touch the same memory as " + name(edge.from) +
              " in an earlier iteration",
          "if they are different arrays, declare the pointers restrict"};
}

/// Whether it is a float minimum or maximum that takes the new value if either is a NaN.
bool restartsAtNaN(ArrayRef<Recipe *> cycle) {
  if (cycle.size() != 3 || !cycle[1]->is(Op::Compare) || !cycle[2]->is(Op::Select))
    return false;
  const CmpInst::Predicate predicate = cycle[1]->predicate();
  const ArrayRef<Recipe *> arms = cycle[2]->operands().drop_front();
  return CmpInst::isFPPredicate(predicate) &&
         std::ranges::is_permutation(arms, cycle[1]->operands()) &&
         arms[CmpInst::isOrdered(predicate) ? 0 : 1] == cycle[0];
}

Verdict describe(ArrayRef<Recipe *> cycle) {
  const auto *first = find_if(cycle, [](const Recipe *recipe) { return recipe->details.origin; });
  const std::string place = first == cycle.end() ? "" : onLine((*first)->details.origin);
  if (restartsAtNaN(cycle))
    return {Refusal::Recurrence, "a NaN would restart the minimum or maximum" + place,
            "write it as x < best ? x : best, so that a NaN never wins"};
  const auto rounds = [](const Recipe *recipe) {
    return is_contained({Op::FAdd, Op::FSub, Op::FMul}, recipe->op()) ||
           recipe->is(Intrinsic::fmuladd);
  };
  const auto onlyOrderMatters = [&](const Recipe *recipe) {
    return recipe->is(Op::Phi) || recipe->is(Op::Select) ||
           (rounds(recipe) && !recipe->details.math.allowReassoc());
  };
  const auto converts = [](const Recipe *recipe) {
    return recipe->is(Op::FPExt) || recipe->is(Op::FPTrunc);
  };
  // No other order helps a value that is multiplied by itself, or that needs many earlier ones.
  const auto squares = [&](const Recipe *recipe) {
    return (recipe->is(Op::FMul) || recipe->isMultiplyAdd()) &&
           is_contained(cycle, recipe->operand(0)) && is_contained(cycle, recipe->operand(1));
  };
  const unsigned phis = count_if(cycle, [](const Recipe *each) { return each->is(Op::Phi); });
  const bool isLinear = none_of(cycle, squares) && phis >= 1 && phis <= Composition::maxTuple;
  if (isLinear && any_of(cycle, rounds) && all_of(cycle, onlyOrderMatters))
    return {Refusal::FloatOrder,
            "the floating-point result" + place + " depends on the order of the iterations",
            "use fp=relaxed to allow another order"};
  if (isLinear && any_of(cycle, converts) && all_of(cycle, [&](const Recipe *recipe) {
        return converts(recipe) || rounds(recipe) || recipe->is(Op::Phi);
      }))
    return {Refusal::Recurrence,
            "the value" + place + " is rounded to a narrower type in each iteration",
            "give it the type of its terms, and compile with fp=relaxed"};
  return {Refusal::Recurrence, "the value" + place + " needs the result of the iteration before",
          "run several independent sequences in an outer loop"};
}

} // namespace

Error schedule(LoopPlan &plan, const Dependences &dependences) {
  Order order = orderFor(plan, dependences, plan.maxLanes);
  if (order.cyclic)
    plan.obstacle = describe(*order.cyclic);
  for (Order shorter = order; shorter.cyclic && shorter.cyclic->distance >= 2;) {
    const auto lanes = bit_floor(static_cast<unsigned>(shorter.cyclic->distance));
    shorter = orderFor(plan, dependences, lanes);
    if (!shorter.cyclic) {
      order = shorter;
      plan.maxLanes = lanes;
    }
  }
  if (order.nested)
    return make_error<Refused>(describe(*order.nested));
  for (const Dependence &edge : dependences.edges)
    if (edge.isCertain && edge.distance > 0 && edge.from->is(Op::Store) && edge.to->is(Op::Load) &&
        edge.to->parent())
      plan.reloads.emplace_back(edge.to, std::min<std::int64_t>(edge.distance, UINT16_MAX));

  for (const Recipes &members : order.components) {
    for (Recipe *member : members)
      member->moveTo(plan.body);
    if (members.size() == 1 && !members.front()->is(Op::Phi))
      continue;
    // Of several causes, the one to name is that which no option removes.
    if (!order.cyclic &&
        (plan.serialCycles.empty() || plan.obstacle->refusal == Refusal::FloatOrder))
      plan.obstacle = describe(members);
    if (any_of(members, [](const Recipe *member) {
          return member->is(Op::Loop) || member->is(Op::Break) || member->kind() == OpKind::Cycle;
        }))
      return make_error<Refused>(order.cyclic ? *plan.obstacle : describe(members));
    for (const Recipe *member : members)
      plan.serialCycleOf[member] = plan.serialCycles.size();
    plan.serialCycles.push_back(members);
  }
  return Error::success();
}

} // namespace lanewise::vectorize
