// Runs sums and recurrences down the columns of a matrix, with a column in each lane.
//
//     for c                         for tiles of c and of r
//       for r                         for c, as vectors
//         s += a[r][c]                  for r in the tile
//       out[c] = s                        s += a[r][c]
//
// A matrix that fits the second cache is one tile high, so its sums never leave their registers. A
// larger one is read a few rows at a time, which the hardware can prefetch. Only the parallel loop
// moves, so each column keeps its order.
#include "vectorize/nest/partial_sums.hpp"
#include "vectorize/nest/schedules.hpp"
#include "vectorize/nest/unroll.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

constexpr unsigned cachedBytes = 256 * 1024;

/// The bytes that an iteration reads or writes in rows that are far apart.
unsigned bytesInRows(const Node *lanes, const Node *down) {
  constexpr std::int64_t nearBytes = 256;
  unsigned bytes = 0;
  for (const Node *node : workOf(down))
    if (node->isAccess() && strideOf(node, lanes) == Stride::Unit &&
        knownStrideOf(node, down).value_or(INT64_MAX) > nearBytes)
      bytes += node->bytes();
  return bytes;
}

Nodes tiled(Nest &nest, const Band &band, Node *lanes, Node *down, unsigned bytes) {
  constexpr unsigned streams = 8;
  constexpr unsigned bufferBytes = 16 * 1024;
  const auto countOf = [&](const Node *loop) {
    return nest.binary(Instruction::Sub, loop->end(), loop->first());
  };
  Node *fits =
      nest.compare(CmpInst::ICMP_ULE, nest.binary(Instruction::Mul, countOf(lanes), countOf(down)),
                   nest.number(cachedBytes / bytes));
  Node *height = nest.select(fits, countOf(down), nest.number(streams));
  const unsigned width = bit_floor(bufferBytes / carriedBytesOf(down));
  Node *laneTiles = stripMine(nest, lanes, width);
  Node *rowTiles = stripMine(nest, down, height);
  lanes->traits.techniques.push_back("cache tiles");
  return nested(
      {laneTiles, rowTiles, lanes},
      resumable(nest, band.body, rowTiles, {{lanes->counter, laneTiles->counter, width}}));
}

} // namespace

Schedule sweepColumns(Nest &nest, const Band &band) {
  const Nodes loops = statementsIn(band.body, Kind::Loop);
  if (!band.isRectangular() || loops.empty())
    return std::nullopt;
  const Nodes accesses = accessesIn(band.body);
  const Nodes parallel = band.parallelLoops();
  const auto found = find_if(reverse(parallel), [&](const Node *lanes) {
    return !isShorterThan(lanes, 4) && none_of(accesses, [&](Node *access) {
      return strideOf(access, lanes) == Stride::Other;
    }) && none_of(loops, [&](Node *loop) {
      return rangeFollows(loop, lanes) || loop->traits.call;
    });
  });
  if (found == parallel.rend())
    return std::nullopt;

  Node *lanes = *found;
  Node *down = loops.front();
  constexpr size_t maxCarried = 8;
  const bool mayTile =
      mayResume(band.body) && !down->phis.empty() && down->phis.size() <= maxCarried &&
      all_of(workOf(down), [](Node *node) { return node->isAccess() || isCheap(node); });
  const unsigned bytes = mayTile ? bytesInRows(lanes, down) : 0;
  const auto rows = knownCountOf(down);
  const auto columns = knownCountOf(lanes);
  const bool isCached = !bytes || (rows && columns && *rows <= cachedBytes / bytes / *columns);
  // With its lanes where they are, the loop vectorizer needs no help.
  if (isCached && !band.hasMovedSum)
    return std::nullopt;

  lanes->traits.isRequested = true;
  if (band.hasMovedSum || lanes != band.loops.back())
    lanes->traits.techniques.push_back("interchange");
  for (Node *loop : concat<Node *const>(loops, band.loops))
    loop->traits.staysScalar = loop != lanes;
  return nested(band.without(lanes),
                isCached ? nested(lanes, band.body) : tiled(nest, band, lanes, down, bytes));
}

} // namespace lanewise::vectorize::nest
