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
#include "vectorize/nest/schedules.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

constexpr unsigned cachedBytes = 256 * 1024;

/// The bytes that an iteration reads or writes in rows that are far apart.
unsigned bytesInRows(const Recipe *lanes, Recipe *down) {
  constexpr std::int64_t nearBytes = 256;
  unsigned bytes = 0;
  for (const Recipe *recipe : workOf(down))
    if (isAccess(recipe) && strideOf(recipe, lanes) == Stride::Unit &&
        knownStrideOf(recipe, down).value_or(INT64_MAX) > nearBytes)
      bytes += bytesOf(recipe);
  return bytes;
}

void writeTiles(Writer &out, Statements body, Recipe *lanes, Recipe *down, unsigned bytes) {
  constexpr unsigned streams = 8;
  constexpr unsigned bufferBytes = 16 * 1024;
  Builder &build = out.build;
  const auto countOf = [&](const Recipe *loop) {
    const Writer::Range range = out.rangeOf(loop);
    return build.sub(range.end, range.first);
  };
  Recipe *rows = countOf(down);
  Recipe *fits =
      build.compare(CmpInst::ICMP_ULE, build.mul(countOf(lanes), rows), cachedBytes / bytes);
  // Short rows follow each other closely, and make one stream.
  Recipe *few = build.intrinsic(
      Intrinsic::umax, {build.binary(Op::UDiv, build.index(bufferBytes / bytes), countOf(lanes)),
                        build.index(streams)});
  out[lanes].techniques.push_back("cache tiles");
  out.tile(lanes, bit_floor(bufferBytes / carriedBytesOf(down)), [&] {
    out.tile(down, build.select(fits, rows, few),
             [&] { out.repeat(lanes, [&] { writeResumed(out, body, lanes); }); });
  });
}

} // namespace

Schedule sweepColumns(Nest &nest, const Band &band) {
  const Recipes loops = statementsIn(band.body, Op::Loop);
  if (!band.isRectangular() || loops.empty())
    return nullptr;
  const Recipes accesses = accessesIn(band.body);
  const Recipes parallel = band.parallelLoops(nest);
  const auto found = find_if(reverse(parallel), [&](const Recipe *lanes) {
    const auto isScattered = [&](Recipe *access) {
      return strideOf(access, lanes) == Stride::Other;
    };
    return !isShorterThan(lanes, 4) && none_of(accesses, isScattered) &&
           none_of(loops, [&](Recipe *loop) { return rangeFollows(loop, lanes); });
  });
  if (found == parallel.rend())
    return nullptr;

  Recipe *lanes = *found;
  Recipe *down = loops.front();
  constexpr size_t maxCarried = 8;
  const size_t carried = phisOf(down).size();
  const bool mayTile = mayResume(band.body) && carried > 0 && carried <= maxCarried &&
                       none_of(workOf(down), isCostly);
  const unsigned bytes = mayTile ? bytesInRows(lanes, down) : 0;
  const auto rows = knownCountOf(down);
  const auto columns = knownCountOf(lanes);
  const bool isCached = !bytes || (rows && columns && *rows <= cachedBytes / bytes / *columns);
  // With its lanes where they are, the loop vectorizer needs no help.
  if (isCached && !band.hasMovedSum)
    return nullptr;

  return [=](Writer &out) {
    band.request(out, lanes);
    out.needs(lanes, 3);
    out.repeat(band.without(lanes), [&] {
      if (isCached)
        out.repeat(lanes, [&] { out.write(band.body); });
      else
        writeTiles(out, band.body, lanes, down, bytes);
    });
  };
}

} // namespace lanewise::vectorize::nest
