#include "vectorize/loop/transform/sink_stores.hpp"

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool mayLeave(const Recipe *store, const Recipe *loop, const Dependences &dependences) {
  const auto holdsItIn = [&](const Dependence &edge) {
    return (edge.from == store && edge.to->isInside(loop)) ||
           (edge.to == store && edge.from->isInside(loop));
  };
  return !store->mask() && !store->operand(0)->isInside(loop) &&
         none_of(dependences.edges, holdsItIn);
}

} // namespace

void sinkStores(LoopPlan &plan, const Dependences &dependences) {
  for (auto &[store, access] : plan.accesses) {
    if (!store->is(Op::Store))
      continue;
    while (store->parent() != plan.body && mayLeave(store, store->parent(), dependences)) {
      Recipe *loop = store->parent();
      Recipe *next = loop->next();
      store->setOperand(1, plan.builder.result(loop, {store->operand(1)}));
      store->setMask(loop->mask());
      store->moveTo(loop->parent(), next);
    }
    Recipe *value = store->operand(1);
    const size_t carried =
        find_if(plan.carried,
                [&](const Carried &each) { return each.recipe == value && !each.view.compute; }) -
        plan.carried.begin();
    if (store->parent() == plan.body && value->is(Op::Scan) && carried < plan.carried.size() &&
        mayLeave(store, plan.body, dependences)) {
      plan.finalStores.push_back({store->operand(0), carried, store->details.origin});
      store->erase();
    }
  }
}

} // namespace lanewise::vectorize
