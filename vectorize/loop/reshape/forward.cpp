// Carries a stored value in a register to the iteration that would reload it.
//
//     a[i] = a[i - 1] + b[i];           a[i] = last += b[i];
//
// From one iteration to the next it becomes a phi, and so perhaps a scan. Over a longer distance
// the dependence stays, and lowering carries whole vectors. Either is right if no other store
// touches the element in between.
#include "vectorize/analysis/limits.hpp"
#include "vectorize/loop/reshape/reshape.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// How many iterations later `second` is at the address of `first`, if they move in step.
std::optional<std::int64_t> lagOf(const LoopPlan &plan, const Recipe *first, const Recipe *second) {
  const Access &a = plan.accessOf(first);
  const Access &b = plan.accessOf(second);
  const std::int64_t stride = strideOf(a);
  if (std::cmp_less(std::abs(stride), a.bytes) || stride != strideOf(b) ||
      first->data()->type() != second->data()->type())
    return std::nullopt;
  const auto bytes =
      constantOf(plan.analyses.evolution.getMinusSCEV(a.affine->start, b.affine->start));
  return bytes && *bytes % stride == 0 ? std::optional(*bytes / stride) : std::nullopt;
}

/// The store that has last written what the load reads, in an earlier iteration.
std::optional<Forwarding> forwardingTo(const LoopPlan &plan, const Recipe *load) {
  constexpr std::int64_t maxDistance = 256;
  std::optional<Forwarding> nearest;
  for (Recipe *store : make_first_range(plan.accesses))
    if (const auto lag = load->is(Op::Load) && store->is(Op::Store) && plan.loop.isInnermost()
                             ? lagOf(plan, store, load)
                             : std::nullopt;
        lag > 0 && lag <= (nearest ? nearest->distance : maxDistance))
      nearest = {store, static_cast<unsigned>(*lag)};
  return nearest;
}

/// Whether the elements that the first iterations reload exist. Those between two that the first
/// iteration touches belong to the same object.
bool existsAhead(const LoopPlan &plan, Recipe *load, unsigned distance) {
  const Recipes breaks = plan.breaks();
  const auto recipes = recipesIn(plan.body);
  return !load->mask() &&
         (breaks.empty() || (distance == 1 && find(recipes, load) < find(recipes, breaks.front())));
}

/// Whether the iteration before a stretch has touched the element that its first would reload.
bool isTouchedBefore(const LoopPlan &plan, ArrayRef<Recipe *> accesses) {
  return plan.fields == 1 && any_of(accesses, [&](const Recipe *access) {
           Instruction *origin = access->details.origin;
           const SCEV *pointer =
               plan.analyses.evolution.getSCEV(getLoadStorePointerOperand(origin));
           return isa<SCEVAddRecExpr>(pointer) &&
                  plan.analyses.dominators.dominates(origin->getParent(), plan.loop.getLoopLatch());
         });
}

void forward(LoopPlan &plan, Recipe *load, const Forwarding &forwarding) {
  Builder &build = plan.builder;
  const Recipes element = filter_to_vector<4>(make_first_range(plan.accesses), [&](Recipe *other) {
    return lagOf(plan, forwarding.store, other) == 0;
  });
  Recipe *value = valueAfter(plan, element, nullptr);
  if (!value)
    return;
  if (!existsAhead(plan, load, forwarding.distance)) {
    if (forwarding.distance > 1 || !isTouchedBefore(plan, element))
      return;
    const Limits limits(build);
    plan.limits.push_back(limits.onlyIf(build.isNonZero(plan.plan.liveIn(plan.stretch->first())),
                                        limits.unlimited()));
  }
  Access &access = plan.accesses[load];
  for (std::int64_t ahead = forwarding.distance; ahead-- > 0;) {
    Recipe *initial = build.ahead(plan.body, [&] {
      Recipe *address = build.offset(plan.plan.liveIn(access.affine->start),
                                     build.index(ahead * strideOf(access)));
      return build.load(load->type(), address, nullptr, load->details);
    });
    Recipe *phi = build.phi(plan.body, initial);
    phi->addOperand(std::exchange(value, phi));
    plan.carried.push_back({nullptr, phi, initial, {}});
  }
  load->replaceAllUsesWith(value);
  access.forwarding = forwarding;
  access.isReplaced = true;
  plan.credit(technique::forwarded);
}

/// Whether lowering can carry the stored vectors to the load.
bool mayCarryVectors(const LoopPlan &plan, Recipe *load, const Forwarding &forwarding) {
  const Access &access = plan.accessOf(load);
  return !load->mask() && !forwarding.store->mask() && plan.breaks().empty() &&
         load->operand(0)->is(Op::Induction) &&
         std::cmp_equal(std::abs(strideOf(access)), access.bytes);
}

bool isCell(const Access &access) { return access.isReplaced && !access.forwarding; }

/// Whether the registers do all that this dependence asks for.
bool isKept(const LoopPlan &plan, const Dependence &edge) {
  const Access &from = plan.accessOf(edge.from);
  const Access &to = plan.accessOf(edge.to);
  if (isCell(from) || isCell(to))
    return isCell(from) && isCell(to) && from.pointer == to.pointer &&
           edge.from->data()->type() == edge.to->data()->type();
  if (!to.forwarding || std::cmp_greater(edge.distance, to.forwarding->distance))
    return true;
  return to.isReplaced ? lagOf(plan, to.forwarding->store, edge.from) == 0
                       : edge.from == to.forwarding->store;
}

} // namespace

void forwardStores(LoopPlan &plan) {
  // A cycle that the next iteration closes may run lane by lane, and then needs no memory at all.
  constexpr unsigned maxPhis = 8;
  Recipes carried;
  for (unsigned distance = 1; distance <= maxPhis && (distance == 1 || !carried.empty());
       ++distance)
    for (Recipe *load : make_first_range(plan.accesses))
      if (const auto forwarding = forwardingTo(plan, load);
          forwarding && forwarding->distance == distance &&
          (distance == 1 || is_contained(carried, forwarding->store))) {
        carried.push_back(forwarding->store);
        forward(plan, load, *forwarding);
      }
}

Error protectRegisters(LoopPlan &plan, Dependences &dependences) {
  for (auto &[load, access] : plan.accesses)
    if (const auto forwarding =
            access.hasDependence && !access.isReplaced ? forwardingTo(plan, load) : std::nullopt;
        forwarding && dependences.connects(forwarding->store, load) &&
        mayCarryVectors(plan, load, *forwarding))
      access.forwarding = forwarding;
  const auto isReplaced = [&](const Recipe *access) { return plan.accessOf(access).isReplaced; };
  for (const Dependence &edge : dependences.edges) {
    if (isKept(plan, edge))
      continue;
    if (isReplaced(edge.to) || isCell(plan.accessOf(edge.from)))
      return refuse(Refusal::Dependence, "another access may touch what it keeps in registers", "");
    plan.accesses[edge.to].forwarding.reset();
  }
  llvm::erase_if(dependences.edges, [&](const Dependence &edge) {
    return isReplaced(edge.from) || isReplaced(edge.to);
  });

  // A register would miss a store even at a distance that whole steps could bridge.
  Dependences ofReplaced;
  for (GuardedPair &pair : dependences.guarded)
    pair.keepsDistance &=
        !plan.accessOf(pair.first).forwarding && !plan.accessOf(pair.second).forwarding;
  llvm::erase_if(dependences.guarded, [&](const GuardedPair &pair) {
    const bool goes = isReplaced(pair.first) || isReplaced(pair.second);
    if (goes)
      ofReplaced.guarded.push_back(pair);
    return goes;
  });
  for (const auto &[recipe, access] : plan.accesses)
    if (access.isReplaced)
      recipe->erase();
  Error error = assumeIndependence(plan, ofReplaced);
  plan.forgetErased();
  return error;
}

} // namespace lanewise::vectorize
