// Chooses the innermost loop of a band, so that neighbouring lanes use neighbouring elements.
//
//     for c, for r                  for r, for c
//       b[r][c] = a[r][c]             b[r][c] = a[r][c]
//
// If no order does that for all accesses, a second loop is jammed into the innermost. The loop
// vectorizer then finds neighbouring elements in each lane, and transposes them in registers.
//
//     for r, for c                  for tiles of r, for c by 4, for r
//       b[c][r] = a[r][c]             b[c..c + 3][r] = a[r][c..c + 3]
//
// A loop may move inwards if no dependence then points backwards.
#include "vectorize/nest/dependences.hpp"
#include "vectorize/nest/promote.hpp"
#include "vectorize/nest/schedules.hpp"
#include "vectorize/nest/unroll.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

unsigned costWithLanes(const Node *loop, ArrayRef<Node *> accesses) {
  unsigned cost = 0;
  for (const Node *access : accesses)
    if (strideOf(access, loop) == Stride::Other)
      cost += access->is(Kind::Store) ? 2 : 1;
  return cost;
}

/// Each dependence that the loop has a part in must be carried by one of the loops that it passes,
/// in the same direction. One that the loop carried alone would leave it serial.
bool mayBeInnermost(const Band &band, const Node *loop) {
  const ArrayRef<Node *> passed(find(band.loops, loop) + 1, band.loops.end());
  return allDependences(band.body, band.body, [&](const Node *first, const Node *second) {
    const auto own = distanceOf(first, second, loop->counter);
    if (!own || *own == 0)
      return own.has_value();
    for (const Node *other : passed)
      if (const auto distance = distanceOf(first, second, other->counter); distance != 0)
        return distance && (*distance > 0) == (*own > 0);
    return false;
  });
}

/// How many iterations of `across` to jam for the lanes, or zero if that does not help.
unsigned columnsFor(const Node *lanes, const Node *across, ArrayRef<Node *> accesses) {
  unsigned columns = 0;
  for (const Node *access : accesses) {
    if (strideOf(access, lanes) != Stride::Other)
      continue;
    if (strideOf(access, across) != Stride::Unit)
      return 0;
    columns = std::max({columns, 4U, tileColumnsOf(access)});
  }
  return isShorterThan(across, columns) || isShorterThan(lanes, columns) ? 0 : columns;
}

Schedule transpose(Nest &nest, const Band &band, Node *lanes, ArrayRef<Node *> accesses) {
  constexpr size_t maxJammed = 512;
  if (!isParallel(lanes, band.body))
    return std::nullopt;
  const Nodes others = band.without(lanes);
  for (Node *across : reverse(others)) {
    const unsigned columns = columnsFor(lanes, across, accesses);
    if (columns == 0 || columns * reachedFrom(band.body).size() > maxJammed ||
        !isParallel(across, band.body))
      continue;
    // The lines of this many rows stay in the first cache until all their columns are done.
    constexpr unsigned tileRows = 128;
    Nodes outer = band.without({lanes, across});
    outer.push_back(stripMine(nest, lanes, tileRows));
    lanes->traits.techniques = {"unroll and jam", "cache tiles"};
    lanes->traits.interleave = 1;
    lanes->traits.goesAcrossRows = true;
    across->traits.staysScalar = true;
    across->body = nested(lanes, band.body);
    return nested(outer, unrollAndJam(nest, across, columns));
  }
  return std::nullopt;
}

} // namespace

Schedule interchange(Nest &nest, const Band &band) {
  if (!statementsIn(band.body, Kind::Loop).empty() || !band.isRectangular())
    return std::nullopt;
  const Nodes accesses = accessesIn(band.body);
  Node *lanes = band.loops.back();
  for (Node *loop : reverse(band.loops))
    if (costWithLanes(loop, accesses) < costWithLanes(lanes, accesses) && !isShorterThan(loop, 4) &&
        mayBeInnermost(band, loop))
      lanes = loop;
  if (Schedule transposed = transpose(nest, band, lanes, accesses))
    return transposed;
  if (lanes == band.loops.back())
    return std::nullopt;
  lanes->traits.techniques.push_back("interchange");
  return nested(band.without(lanes), nested(lanes, band.body));
}

std::optional<Band> withSumsInside(Nest &nest, const Band &band) {
  const Nodes stores = statementsIn(band.body, Kind::Store);
  const auto accumulates = [&](const Node *loop) {
    return all_of(stores, [&](Node *store) { return strideOf(store, loop) == Stride::None; });
  };
  // All the loops that are passed must be parallel, and the others keep their order.
  Band moved{.hasMovedSum = true};
  Nodes sums;
  bool passes = false;
  for (const Node *loop : band.loops) {
    if (!accumulates(loop) && !sums.empty() && !isParallel(loop, band.body))
      return std::nullopt;
    passes |= !accumulates(loop) && !sums.empty();
    (accumulates(loop) ? sums : moved.loops).push_back(nest.emptyCopy(loop));
  }
  const auto staysInRange = [&](const Node *loop) {
    return none_of(sums, [&](const Node *sum) { return rangeFollows(loop, sum); });
  };
  // What the inner loops do not change would be computed again for each of their steps.
  const auto isCostly = [](const Node *node) {
    return node->is(Kind::Operation) && !isCheap(node);
  };
  if (!passes || !all_of(moved.loops, staysInRange) || any_of(reachedFrom(band.body), isCostly))
    return std::nullopt;
  moved.body = nested(sums, copyOf(nest, band.body));
  promote(nest, moved.body);
  const bool isPromoted = none_of(statementsIn(sums.front()), std::mem_fn(&Node::isOrdered));
  return isPromoted ? std::optional(moved) : std::nullopt;
}

} // namespace lanewise::vectorize::nest
