// The one cost model, for scalar and lowered plans alike. A pass through a region takes as long as
// its busiest resource needs, or as its longest chain from a phi back to that phi.
#pragma once

#include "vectorize/plan/plan.hpp"
#include "vectorize/target/target_description.hpp"

namespace lanewise::vectorize {

class Cost {
public:
  Cost(const Plan &plan, const TargetDescription &target);

  /// Cycles for one pass through the region's body, at its inner regions' present frequencies.
  double cyclesOf(const Recipe *region) const;
  /// The same without the loops in it.
  double ownCyclesOf(const Recipe *region) const { return regions_.at(region).cycles; }

private:
  struct Region {
    double cycles = 0;
    llvm::SmallVector<const Recipe *, 2> inner;
  };

  void measure(const Recipe &region, const TargetDescription &target);

  llvm::DenseMap<const Recipe *, Region> regions_;
};

} // namespace lanewise::vectorize
