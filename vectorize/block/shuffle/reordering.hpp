// Cancels permutations across whole graphs of vector operations.
#pragma once

#include "vectorize/block/lanes/draft.hpp"
#include "vectorize/block/lanes/straight_line.hpp"

namespace lanewise::vectorize {

/// Gives operations and phis the orders of lanes that need the cheapest shuffles. Each connected
/// graph is committed if it gains. Each lane that the search prices takes one from `budget`.
void reorderLanes(Draft &draft, const Blocks &blocks, Tally &tally, long &budget);

} // namespace lanewise::vectorize
