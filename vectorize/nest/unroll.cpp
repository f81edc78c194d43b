// Unrolling, with and without jamming.
//
//     for i                         for i by 2
//       s = 0                         s0 = 0, s1 = 0
//       for k                         for k
//         s += a[i][k] * b[k]           s0 += a[i][k] * b[k], s1 += a[i + 1][k] * b[k]
//       c[i] = s                      c[i] = s0, c[i + 1] = s1
//
// Each iteration keeps the order of its own statements, which is all that a parallel loop asks for.
// A floating value that does not depend on the counter is not copied, so b[k] is loaded once.
#include "vectorize/nest/unroll.hpp"

#include "vectorize/nest/dependences.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// One copy of a body, in which a counter may be some way ahead.
class Copy {
public:
  Copy(Nest &nest, Replacements replacements) : copies(std::move(replacements)), nest_(nest) {}
  Copy(Nest &nest, Node *counter, unsigned ahead) : nest_(nest), counter_(counter), ahead_(ahead) {
    copies[counter] = nest.valueOf({nest.constant(ahead), {{counter, nest.constant(1)}}});
  }

  Node *valueOf(Node *node) {
    if (Node *known = copies.lookup(node))
      return known;
    // These are defined by a statement. If that was copied, they are known by now.
    if (node->isOrdered || node->is(Kind::Phi) || node->is(Kind::Result))
      return node;
    Node copy = changed(*node);
    const bool isSame = copy.operands == node->operands && copy.index == node->index;
    return copies[node] = isSame ? node : nest_.add(std::move(copy));
  }

  Nodes valuesOf(ArrayRef<Node *> nodes) {
    return map_to_vector<4>(nodes, [&](Node *node) { return valueOf(node); });
  }

  Node *duplicate(const Node *node) {
    Node *copy = nest_.add(changed(*node));
    return copies[node] = copy;
  }

  Node *openPhi(const Node *phi) {
    Node *copy =
        nest_.add({.kind = Kind::Phi, .type = phi->type, .operands = {valueOf(phi->operands[0])}});
    return copies[phi] = copy;
  }

  Replacements copies;

private:
  Node changed(Node node) {
    node.operands = valuesOf(node.operands);
    if (const SCEV *step = node.index.stepOf(counter_)) {
      ScalarEvolution &evolution = nest_.analyses.evolution;
      node.index.start = evolution.getAddExpr(
          node.index.start,
          evolution.getMulExpr(step, evolution.getConstant(step->getType(), ahead_)));
    }
    return node;
  }

  Nest &nest_;
  const Node *counter_ = nullptr;
  unsigned ahead_ = 0;
};

Nodes jam(Nest &nest, ArrayRef<Node *> body, MutableArrayRef<Copy> copies,
          std::optional<unsigned> firstRow);

Node *jamRegion(Nest &nest, const Node *region, MutableArrayRef<Copy> copies,
                std::optional<unsigned> firstRow) {
  Node *shared = nest.add({.kind = region->kind,
                           .operands = copies.front().valuesOf(region->operands),
                           .counter = region->counter,
                           .traits = region->traits});
  for (Copy &copy : copies)
    for (const Node *phi : region->phis)
      shared->phis.push_back(copy.openPhi(phi));
  shared->body = jam(nest, region->body, copies, firstRow);
  for (Copy &copy : copies) {
    for (Node *phi : region->phis)
      copy.valueOf(phi)->operands.push_back(copy.valueOf(phi->operands[1]));
    for (const Node *result : region->results)
      shared->results.push_back(copy.duplicate(result));
  }
  return shared;
}

Nodes jam(Nest &nest, ArrayRef<Node *> body, MutableArrayRef<Copy> copies,
          std::optional<unsigned> firstRow) {
  Nodes jammed;
  for (const Node *statement : body) {
    if (!statement->isAccess() && all_of(drop_begin(copies), [&](Copy &copy) {
          return copy.valuesOf(statement->operands) == statement->operands;
        })) {
      jammed.push_back(jamRegion(nest, statement, copies, firstRow));
      continue;
    }
    for (auto [number, copy] : enumerate(copies)) {
      const auto row = firstRow ? std::optional<unsigned>(*firstRow + number) : std::nullopt;
      jammed.push_back(statement->isAccess() ? copy.duplicate(statement)
                                             : jamRegion(nest, statement, copy, row));
      jammed.back()->row = row;
    }
  }
  return jammed;
}

/// An empty loop over the whole groups of `count` iterations. `loop` keeps the rest.
Node *splitOffGroups(Nest &nest, Node *loop, unsigned count) {
  Node *rest =
      nest.binary(Instruction::URem, nest.binary(Instruction::Sub, loop->end(), loop->first()),
                  nest.number(count));
  Node *middle = nest.binary(Instruction::Sub, loop->end(), rest);
  loop->traits.mayBeEmpty = true;
  Node *groups = nest.emptyCopy(loop);
  groups->operands = {loop->first(), middle, nest.number(count)};
  groups->traits.limit /= count;
  loop->operands[0] = middle;
  loop->traits.limit = count - 1;
  return groups;
}

std::vector<Copy> copiesFor(Nest &nest, const Node *loop, unsigned count) {
  std::vector<Copy> copies;
  copies.reserve(count);
  for (unsigned ahead = 0; ahead < count; ++ahead)
    copies.emplace_back(nest, loop->counter, ahead);
  return copies;
}

/// Whether no load of the loop reads what the loop has stored.
bool mayLoadFirst(const Node *loop) {
  return allDependences(loop->body, loop->body, [&](const Node *load, const Node *other) {
    return !load->is(Kind::Load) || (distanceOf(load, other, loop->counter) == 0 &&
                                     find(loop->body, load) < find(loop->body, other));
  });
}

} // namespace

Nodes copyOf(Nest &nest, ArrayRef<Node *> body, const Replacements &replacements) {
  Copy copy(nest, replacements);
  return jam(nest, body, copy, std::nullopt);
}

Nodes unrollAndJam(Nest &nest, Node *loop, unsigned rows) {
  Node *groups = splitOffGroups(nest, loop, rows);
  std::vector<Copy> copies = copiesFor(nest, loop, rows);
  groups->body = jam(nest, loop->body, copies, 0);
  groups->traits.rows = rows;
  leaveUnreported(loop);
  return {groups, loop};
}

Nodes unroll(Nest &nest, Node *loop, unsigned count) {
  Node *groups = splitOffGroups(nest, loop, count);
  std::vector<Copy> copies = copiesFor(nest, loop, count);
  Nodes carried;
  for (const Node *phi : loop->phis)
    carried.push_back(copies.front().openPhi(phi));
  groups->phis = carried;
  for (Copy &copy : copies) {
    for (auto [phi, value] : zip_equal(loop->phis, carried))
      copy.copies[phi] = value;
    append_range(groups->body, jam(nest, loop->body, copy, std::nullopt));
    for (auto [phi, value] : zip_equal(loop->phis, carried))
      value = copy.valueOf(phi->operands[1]);
  }
  // Neighbours in memory can then be accessed together.
  if (mayLoadFirst(loop)) {
    Nodes ordered = statementsIn(groups->body, Kind::Load);
    append_range(ordered, statementsIn(groups->body, Kind::Store));
    groups->body = ordered;
  }

  for (Node *result : loop->results)
    result->operands.push_back(nest.result(groups, copies.back().valueOf(result->operands[0]),
                                           nest.outside(Constant::getNullValue(result->type))));
  for (auto [phi, unrolled, next] : zip_equal(loop->phis, groups->phis, carried)) {
    unrolled->operands.push_back(next);
    phi->operands[0] = nest.result(groups, next, phi->operands[0]);
  }
  leaveUnreported(loop);
  return {groups, loop};
}

Node *stripMine(Nest &nest, Node *loop, Node *size) {
  Node *tiles = nest.add(
      {.kind = Kind::Loop,
       .operands = {loop->first(), loop->end(), size},
       .counter = nest.newCounter(),
       .traits = {.source = loop->traits.source, .isReported = false, .staysScalar = true}});
  loop->operands[0] = tiles->counter;
  loop->operands[1] = nest.intrinsic(
      Intrinsic::smin, nest.binary(Instruction::Add, tiles->counter, size), loop->end());
  return tiles;
}

Node *stripMine(Nest &nest, Node *loop, unsigned size) {
  loop->traits.limit = size;
  return stripMine(nest, loop, nest.number(size));
}

void leaveUnreported(ArrayRef<Node *> body) {
  for (Node *loop : statementsIn(body, Kind::Loop))
    loop->traits.isReported = false;
}

} // namespace lanewise::vectorize::nest
