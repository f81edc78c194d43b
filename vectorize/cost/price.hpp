#pragma once

#include "vectorize/target/cpu_model.hpp"

namespace lanewise::vectorize {

/// What instructions ask of a core.
struct Price {
  /// The parts of a core that work side by side. While it stalls, nothing else proceeds.
  enum Unit : std::uint8_t {
    Scalar,
    Branch,
    Vector,
    Shuffle,
    Add,
    Multiply,
    Divide,
    Load,
    Store,
    Stall
  };

  static Unit unitOf(Work work);
  /// Adds all but the latency.
  void add(const Price &other, double times);
  /// When nothing waits for anything else.
  double cycles(const CpuModel &model) const;
  /// For code whose surroundings are unknown: a number that adds up, about one for each simple
  /// instruction.
  double weight() const;

  double instructions = 0;
  /// In cycles.
  std::array<double, Stall + 1> busy{};
  double latency = 0;
};

} // namespace lanewise::vectorize
