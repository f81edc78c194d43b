// What one recipe asks of the CPU. docs/costs.md says how the figures were measured.
#pragma once

#include "vectorize/plan/plan.hpp"
#include "vectorize/target/target_description.hpp"

namespace lanewise::vectorize {

/// Demand on each of the core's resources. Vector work is counted in slots of 256 bits.
struct Usage {
  double instructions = 0;
  double scalar = 0;
  /// Any vector pipe, or one of the two that can shuffle, or of the two that can multiply.
  double vector = 0;
  double shuffle = 0;
  double multiply = 0;
  // The rest are in cycles.
  double load = 0;
  double store = 0;
  double divide = 0;
  /// Cycles in which nothing else proceeds: microcode, calls and mispredictions.
  double stall = 0;

  Usage &operator+=(const Usage &other);
  Usage operator*(double times) const;
  /// When nothing waits for anything else.
  double cycles() const;
};

struct Price {
  Usage usage;
  double latency = 0;
};

Price priceOf(const Recipe &recipe, const TargetDescription &target);

/// How many registers a value takes.
unsigned registersFor(const Recipe &value, const TargetDescription &target);

} // namespace lanewise::vectorize
