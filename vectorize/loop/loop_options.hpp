#pragma once

#include <cstdint>

namespace lanewise::vectorize {

/// What runs the iterations that do not fill a vector.
enum class TailPolicy : std::uint8_t { Auto, Masked, Scalar };

struct LoopOptions {
  static constexpr unsigned maxWidth = 64;
  static constexpr unsigned maxInterleave = 8;
  static constexpr unsigned maxThreads = 256;

  /// Powers of two, or zero for the cost model's choice. A forced width vectorizes every loop that
  /// is legal, whatever its cost; a dependence may still lower it.
  unsigned width = 0;
  unsigned interleave = 0;
  TailPolicy tail = TailPolicy::Auto;
  /// For tuning: 1 takes the cost model's second choice of width and interleave, 2 its third.
  unsigned rank = 0;
  /// How many threads a loop may run on. Zero leaves that to the runtime.
  unsigned threads = 1;
  /// Whether loads may run past an early exit, within pages that the scalar loop touches.
  bool readAhead = true;
  /// Whether math calls may become their vector forms.
  bool vectorMath = false;
  /// Whether quotients and square roots may come from estimates, and be off by a few ULPs.
  bool estimates = false;
  /// Whether remarks carry the printed plan.
  bool describePlans = false;
};

} // namespace lanewise::vectorize
