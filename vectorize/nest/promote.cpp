// Promotes accumulators in memory to registers.
//
//     c[i] = 0                      sum = 0
//     for k                         for k
//       c[i] += a[k]                  sum += a[k]
//                                   c[i] = sum
//
// Nothing can see the values in between, since no other access in the loop meets the element. Every
// loop runs at least once, so no new memory is touched.
#include "vectorize/nest/nest.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// The accesses in its region to the store's element, in order. None if that can be reached in any
/// other way.
Recipes accessesLike(Nest &nest, const Recipe *store) {
  const Recipes same =
      filter_to_vector<4>(statementsIn(statementsOf(store->parent())),
                          [&](const Recipe *other) { return nest.mayMeet(store, other); });
  const auto isAlike = [&](const Recipe *other) {
    return isAccess(other) && other->parent() == store->parent() &&
           other->operand(0) == store->operand(0) && other->data()->type() == store->data()->type();
  };
  return all_of(same, isAlike) ? same : Recipes();
}

/// Leaves of an element's accesses at most a first load and the last store.
void forward(ArrayRef<Recipe *> accesses) {
  Recipe *value = nullptr;
  Recipe *lastStore = nullptr;
  for (Recipe *access : accesses) {
    if (access->is(Op::Store)) {
      value = access->operand(1);
      if (Recipe *dead = std::exchange(lastStore, access))
        dead->erase();
    } else if (value) {
      access->replaceAllUsesWith(value);
      access->erase();
    } else {
      value = access;
    }
  }
}

void hoist(Plan &plan, Recipe *loop, ArrayRef<Recipe *> accesses) {
  forward(accesses);
  Recipe *store = *find_if(reverse(accesses), [](Recipe *access) { return access->is(Op::Store); });
  if (Recipe *load = accesses.front(); load->is(Op::Load)) {
    Recipe *phi = plan.create(Op::Phi, load->type());
    load->replaceAllUsesWith(phi);
    phi->addOperand(load);
    phi->addOperand(store->operand(1));
    phi->moveTo(loop);
    load->moveTo(loop->parent(), loop);
  }
  store->setOperand(1, plan.create(Op::Result, store->data()->type(), {loop, store->operand(1)}));
  store->moveTo(loop->parent(), loop->next());
}

} // namespace

void Nest::promote(Recipe *region) {
  for (Recipe *statement : statementsOf(region))
    promote(statement);
  for (Recipe *store : statementsOf(region)) {
    if (!store->is(Op::Store) || store->parent() != region)
      continue;
    const Recipes accesses = accessesLike(*this, store);
    if (!accesses.empty() && region->is(Op::Loop) && strideOf(store, region) == Stride::None)
      hoist(source.plan, region, accesses);
    else
      forward(accesses);
  }
}

} // namespace lanewise::vectorize::nest
