// Random functions of vector and straight-line code, as LLVM IR text. A seed gives the same text on
// every host.
//
// Each is `void @graph(ptr %out, ptr %in)`. Both arrays hold `graphBytes` of one type.
#pragma once

#include <cstdint>
#include <string>

namespace lanewise::graphs {

inline constexpr unsigned graphBytes = 1024;

struct Graph {
  std::string text;
  unsigned laneBits;
  bool hasFloats;
};

/// Moves of lanes between lane-wise operations, sometimes around a loop. With `hasHazards` it also
/// has wrap flags, poison lanes and divisions, and more negations.
Graph vectorGraph(std::uint32_t seed, bool hasHazards);

/// One expression for each of some lanes, with slips from lane to lane. The results are stored,
/// summed or put in a vector.
Graph scalarGraph(std::uint32_t seed);

} // namespace lanewise::graphs
