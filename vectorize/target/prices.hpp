// What one recipe asks of the CPU. docs/costs.md says how the figures were measured.
#pragma once

#include "vectorize/plan/plan.hpp"
#include "vectorize/target/target_description.hpp"
#include "vectorize/target/usage.hpp"

namespace lanewise::vectorize {

struct Price {
  Usage usage;
  double latency = 0;
};

Price priceOf(const Recipe &recipe, const TargetDescription &target);

/// How many registers a value takes.
unsigned registersFor(const Recipe &value, const TargetDescription &target);

} // namespace lanewise::vectorize
