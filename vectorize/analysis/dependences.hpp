#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// `from` must run before `to` does in an iteration at least `distance` later.
struct Dependence {
  Recipe *from;
  Recipe *to;
  std::int64_t distance;
  /// False if the accesses are only not known to be apart.
  bool isCertain;
};

/// Two accesses, in source order, that are taken to be independent. The guard that makes them so
/// depends on the order in which they end up.
struct GuardedPair {
  Recipe *first;
  Recipe *second;
  /// Whether they move in step, so that their distance is all that needs a test.
  bool keepsDistance;
};

struct Dependences {
  std::vector<Dependence> edges;
  std::vector<GuardedPair> guarded;

  bool connects(const Recipe *first, const Recipe *second) const;
  /// Whether the access has an edge or a guard.
  bool involves(const Recipe *access) const;
};

/// Tests each pair of accesses of which one writes. It may add assumptions about a nest's layout.
llvm::Expected<Dependences> findDependences(LoopPlan &plan);

/// Adds the assumptions for the guarded pairs, once the plan's order is final.
llvm::Error assumeIndependence(LoopPlan &plan, const Dependences &dependences);

} // namespace lanewise::vectorize
