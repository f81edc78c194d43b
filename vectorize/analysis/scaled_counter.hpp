// Addresses that follow a counter in fixed point, as those of fields of a bit width that is given
// at run time do, and those of samples at a run-time rate.
#pragma once

#include "vectorize/analysis/shapes.hpp"

namespace lanewise::vectorize {

/// The only varying term of an address, as `(counter >> fraction) * scale`.
struct ScaledCounter {
  /// An induction.
  Recipe *counter;
  unsigned fraction;
  std::int64_t scale;
  /// That holds while the counter is below 2^bits, and so has neither wrapped nor met a mask.
  unsigned bits;
};

std::optional<ScaledCounter> scaledCounterOf(const LoopPlan &plan, const Address &address);

/// Whether it is some bits of an induction, which take less to compute than to extract.
bool isCutFromCounter(const Recipe *value);

/// All that an access with a scaled counter touches in the whole loop. The plan then requires the
/// counter's bound.
std::optional<Footprint> footprintOfScaled(LoopPlan &plan, Recipe *access);

} // namespace lanewise::vectorize
