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
            "iterations may update the same element" + onLine(edge.to->details.origin) +
                ", so the updates run one by one, and little else is left to gain from",
            "nothing, unless each iteration can be given an element of its own"};
  if (edge.isCertain)
    return {Refusal::Dependence,
            name(edge.to) + " must wait for " + name(edge.from) + " in an earlier iteration",
            "write the results to another array, if the algorithm allows"};
  return {Refusal::Dependence,
          name(edge.to) + " may touch the same memory as " + name(edge.from) +
              " in an earlier iteration",
          "if they are different arrays, declare the pointers restrict"};
}

Verdict describe(ArrayRef<Recipe *> cycle) {
  const auto *first = find_if(cycle, [](const Recipe *recipe) { return recipe->details.origin; });
  const std::string place = first == cycle.end() ? "" : onLine((*first)->details.origin);
  const auto rounds = [](const Recipe *recipe) {
    return is_contained({Op::FAdd, Op::FSub, Op::FMul}, recipe->op()) ||
           recipe->is(Intrinsic::fmuladd);
  };
  const auto onlyOrderMatters = [&](const Recipe *recipe) {
    return recipe->is(Op::Phi) || recipe->is(Op::Select) ||
           (rounds(recipe) && !recipe->details.math.allowReassoc());
  };
  if (any_of(cycle, rounds) && all_of(cycle, onlyOrderMatters))
    return {Refusal::FloatOrder,
            "the floating-point result" + place + " depends on the order of the iterations",
            "use fp=relaxed to allow another order"};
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
    if (!plan.obstacle)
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
