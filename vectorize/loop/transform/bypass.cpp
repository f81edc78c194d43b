//     store p, v where m                  old = load p
//     w = load p                          store p, v where m
//                                         w = select m, v, old
//
// The CPU cannot forward a masked store, so the load would wait until it is in the cache.
//
// Masked stores are slow themselves, too, and two of them often cover all lanes:
//
//     store p, v                          store p, (select m, w, v)
//     store p, w where m
#include "vectorize/loop/transform/bypass.hpp"

#include "vectorize/analysis/distance.hpp"
#include "vectorize/plan/masks.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// The loads of the store's address that follow it with no other effect in between.
Recipes reloadsOf(Recipe *store) {
  Recipes loads;
  SmallPtrSet<const Recipe *, 16> later;
  for (Recipe *next = store->next(); next && (next->is(Op::Load) || next->isSpeculatable());
       next = next->next()) {
    if (next->is(Op::Load) && next->operand(0) == store->operand(0) &&
        next->type() == store->operand(1)->type() && !later.contains(next->mask()))
      loads.push_back(next);
    later.insert(next);
  }
  return loads;
}

/// The next store to the element, if nothing on the way leaves the loop or may touch it.
Recipe *overwriterOf(const LoopPlan &plan, Recipe *store, AliasTest &aliases) {
  const Access &own = plan.accessOf(store);
  const Instruction &origin = *store->details.origin;
  for (Recipe *next = store->next(); next && next->kind() != OpKind::Structure;
       next = next->next()) {
    if (next->kind() != OpKind::Memory || plan.accessOf(next).isReplaced)
      continue;
    const Access &other = plan.accessOf(next);
    const auto gap = constantOf(plan.analyses.evolution.getMinusSCEV(other.pointer, own.pointer));
    if (gap == 0 && next->is(Op::Store) && next->data()->type() == store->data()->type())
      return next->details.origin->getAAMetadata() == origin.getAAMetadata() ? next : nullptr;
    if (gap ? std::cmp_less(*gap, own.bytes) && std::cmp_less(-*gap, other.bytes)
            : !aliases.areApart(origin, own.pointer, *next->details.origin, other.pointer))
      break;
  }
  return nullptr;
}

} // namespace

void mergeStores(LoopPlan &plan) {
  Builder &build = plan.builder;
  AliasTest aliases(plan.loop, plan.analyses.aliases, plan.analyses.evolution);
  for (Recipe *store : recipesIn(plan.body)) {
    Recipe *later = store->is(Op::Store) && !plan.accessOf(store).isReplaced
                        ? overwriterOf(plan, store, aliases)
                        : nullptr;
    if (!later)
      continue;
    build.moveBefore(later);
    later->setOperand(1, build.select(later->mask(), later->operand(1), store->operand(1)));
    Recipe *mask = build.either(store->mask(), later->mask());
    later->setMask(coverAll(mask) ? nullptr : mask);
    store->erase();
    plan.accesses.erase(store);
  }
  build.moveTo(plan.body);
}

void bypassMaskedStores(LoopPlan &plan) {
  bool hasMoved = false;
  for (Recipe *store : make_first_range(plan.accesses)) {
    if (!store->is(Op::Store) || !store->mask() || !store->operand(0)->is(Op::Induction))
      continue;
    for (Recipe *load : reloadsOf(store)) {
      Recipe *blend =
          plan.plan.create(Op::Select, load->type(), {store->mask(), store->operand(1)});
      blend->moveTo(load->parent(), load);
      plan.replace(load, blend);
      blend->addOperand(load);
      load->moveTo(store->parent(), store);
      hasMoved = true;
    }
  }
  if (!hasMoved)
    return;
  // The dependence test takes the accesses to be in the order in which they run.
  const auto accesses = std::exchange(plan.accesses, {});
  for (Recipe *recipe : recipesIn(plan.body))
    if (const auto *found = accesses.find(recipe); found != accesses.end())
      plan.accesses.insert(*found);
}

} // namespace lanewise::vectorize
