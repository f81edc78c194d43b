// Promotes accumulators in memory to registers.
//
//     c[i] = 0                      sum = 0
//     for k                         for k
//       c[i] += a[k]                  sum += a[k]
//                                   c[i] = sum
//
// Nothing can see the values in between, since no other access in the loop meets the element. Every
// loop runs at least once, so no new memory is touched.
#include "vectorize/nest/promote.hpp"

#include "vectorize/nest/dependences.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// The accesses in `body` to the store's element, in order. None if that can be reached in any
/// other way.
Nodes accessesLike(const Node *store, ArrayRef<Node *> body) {
  Nodes same;
  for (Node *other : statementsIn(body)) {
    if (!other->isAccess() || !mayMeet(store, other))
      continue;
    if (other->index != store->index || other->type != store->type || !is_contained(body, other))
      return {};
    same.push_back(other);
  }
  return same;
}

/// Leaves of an element's accesses at most a first load and the last store.
void forward(Nest &nest, Nodes &body, ArrayRef<Node *> accesses) {
  Node *value = nullptr;
  const Node *lastStore = nullptr;
  for (Node *access : accesses) {
    if (access->is(Kind::Store)) {
      value = access->operands.front();
      erase(body, std::exchange(lastStore, access));
    } else if (value) {
      nest.replace(access, value);
      erase(body, access);
    } else {
      value = access;
    }
  }
}

void hoist(Nest &nest, Nodes &body, Node *loop, Node *store) {
  const Nodes accesses = accessesLike(store, loop->body);
  if (accesses.empty() || store->index.stepOf(loop->counter))
    return;
  erase_if(loop->body, [&](const Node *statement) { return is_contained(accesses, statement); });
  if (Node *load = accesses.front(); load != store) {
    Node *phi = nest.add({.kind = Kind::Phi, .type = load->type});
    nest.replace(load, phi);
    phi->operands = {load, store->operands.front()};
    loop->phis.push_back(phi);
    body.insert(find(body, loop), load);
  }
  store->operands = {nest.result(loop, store->operands.front())};
  body.insert(find(body, loop) + 1, store);
}

Nodes directly(ArrayRef<Node *> body, Kind kind) {
  return filter_to_vector<4>(body, [&](const Node *node) { return node->is(kind); });
}

} // namespace

void promote(Nest &nest, Nodes &body) {
  for (Node *loop : directly(body, Kind::Loop)) {
    promote(nest, loop->body);
    for (Node *store : directly(loop->body, Kind::Store))
      hoist(nest, body, loop, store);
  }
  for (const Node *store : directly(body, Kind::Store))
    forward(nest, body, accessesLike(store, body));
}

} // namespace lanewise::vectorize::nest
