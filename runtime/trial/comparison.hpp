// Compares what two builds of a kernel computed.
#pragma once

#include <lanewise/value.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace lanewise {

/// What `fp=relaxed` may change a float by, as a share of the largest finite magnitude in its
/// array, or of 1 if that is larger.
constexpr double relaxedTolerance = 2e-3;

/// The verdict on the result, or on one output array.
struct Comparison {
  /// Empty for the result.
  std::string output;
  Kind kind = Kind::Void;
  std::size_t size = 0;
  /// How many values differ at all, and how many by more than the tolerance. Any two NaNs are
  /// equal, and the two zeros are not.
  std::size_t different = 0;
  std::size_t wrong = 0;
  /// On the tolerance's scale, among floats that differ.
  double largestError = 0;

  struct Mismatch {
    std::size_t index;
    Value expected;
    Value actual;
  };
  std::optional<Mismatch> firstWrong;

  [[nodiscard]] std::string name() const { return output.empty() ? "result" : output; }
};

/// Both calls must have had equal arguments. With a `tolerance` of zero, floats must be identical.
std::vector<Comparison> compareCalls(const Signature &signature, const CallResult &expected,
                                     const CallResult &actual, double tolerance);

} // namespace lanewise
