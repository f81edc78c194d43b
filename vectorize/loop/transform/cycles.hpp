#pragma once

#include "vectorize/analysis/dependences.hpp"

namespace lanewise::vectorize {

/// Replaces each phi of the loop that it can with a `Delay` or a `Scan`; the rest stay and will run
/// serially. The body is then out of order until it is scheduled.
void classifyCycles(LoopPlan &plan, bool narrows);

/// Turns each "last value" that changes together with a minimum or maximum into a `Pick` of it.
void fuseChoices(LoopPlan &plan, const Dependences &dependences);

/// A scan that adds the same constant in each lane of a mask.
struct Count {
  /// Null for all lanes.
  Recipe *mask;
  std::int64_t step;
};

/// Canonical counts have a constant term and no fresh starts.
std::optional<Count> countOf(const Recipe *scan);

/// Whether only the scan's final value is needed.
bool isReduction(const Recipe *scan);

} // namespace lanewise::vectorize
