//     store p, v where m                  old = load p
//     w = load p                          store p, v where m
//                                         w = select m, v, old
//
// The CPU cannot forward a masked store, so the load would wait until it is in the cache.
#include "vectorize/loop/transform/bypass.hpp"

#include <llvm/ADT/SmallPtrSet.h>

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

} // namespace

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
