#pragma once

#include "vectorize/nest/nest.hpp"

namespace lanewise::vectorize::nest {

/// Gives each ordered access its place, and adds to the guard what the queries below rest on. False
/// if that could never hold.
bool locateAccesses(Nest &nest);

/// Whether two ordered accesses may touch the same byte.
bool mayMeet(const Node *first, const Node *second);

/// Whenever they do, the counter is this much higher at the second.
std::optional<std::int64_t> distanceOf(const Node *first, const Node *second, const Node *counter);

/// Whether `holds` is true of each pair with a store that may meet, one from each body.
bool allDependences(llvm::ArrayRef<Node *> first, llvm::ArrayRef<Node *> second,
                    llvm::function_ref<bool(const Node *, const Node *)> holds);

/// Whether the two bodies depend on each other only at equal values of the counter, whatever all
/// other counters are.
bool keepInStep(llvm::ArrayRef<Node *> first, llvm::ArrayRef<Node *> second, const Node *counter);

/// Each iteration of a parallel loop has memory of its own. So the loop may be split, tiled, jammed
/// and moved past any other, as long as each iteration keeps the order of its own work.
inline bool isParallel(const Node *loop, llvm::ArrayRef<Node *> body) {
  return keepInStep(body, body, loop->counter);
}

} // namespace lanewise::vectorize::nest
