#pragma once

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

} // namespace lanewise::vectorize
