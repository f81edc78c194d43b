// Chooses the order of lanes in every vector of a graph, so that few shuffles are left.
#pragma once

#include "vectorize/cost/move_prices.hpp"

#include <vector>

namespace lanewise::vectorize {

/// A lane-wise operation works in any order of lanes, if its operands come in that order.
struct OrderGraph {
  struct Node {
    unsigned width = 0;
    /// For a vector whose order is given, such as one in memory.
    bool isPinned = false;
  };
  /// One operand of `user`: for each of its lanes, a lane of some node.
  struct Edge {
    unsigned user = 0;
    Picks picks;
    unsigned laneBits = 0;
    /// How often a shuffle on this edge would run.
    double frequency = 1;
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

/// The new place of each lane.
using Places = llvm::SmallVector<int, 16>;

/// Returns the places for each node, or nothing if the present order is the best that it finds.
/// Each lane that it prices takes one from `budget`, and it stops when that is spent.
std::vector<Places> chooseOrders(const OrderGraph &graph, const TargetDescription &target,
                                 long &budget);

} // namespace lanewise::vectorize
