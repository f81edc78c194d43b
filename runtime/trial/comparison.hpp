// Compares what two builds of a kernel computed.
#pragma once

#include "runtime/trial/leeway.hpp"

#include <lanewise/options.hpp>
#include <lanewise/value.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace lanewise {

/// What turns a build into the one whose results count as right, on top of its own options.
Options referenceOptions();

/// The verdict on the result, or on one output array.
struct Comparison {
  /// Empty for the result.
  std::string output;
  std::size_t size = 0;
  bool isRelaxed = false;
  /// How many elements differ at all, and how many by more than is allowed. Any two NaNs are equal,
  /// the two zeros are not, and padding does not count.
  std::size_t different = 0;
  std::size_t wrong = 0;
  /// Among finite floats that differ, as a share of the larger of the two.
  double largestError = 0;

  struct Mismatch {
    std::size_t index;
    /// The part of the element, as `pathTo` gives it, and its kind.
    std::string part;
    Kind kind;
    Value expected;
    Value actual;
    /// The difference that rounding would explain.
    double allowed = 0;
  };
  std::optional<Mismatch> firstWrong;

  [[nodiscard]] std::string name() const { return output.empty() ? "result" : output; }
};

/// Both calls must have had equal arguments. Without `leeway`, floats must be identical.
std::vector<Comparison> compareCalls(const Signature &signature, const CallResult &expected,
                                     const CallResult &actual, const std::optional<Leeway> &leeway);

} // namespace lanewise
