// The ranges of a nest's counters and addresses, and tests on them for its guard.
//
// In a rectangular nest both ends of an address's range are accessed, so nothing here overflows.
// Any other nest needs `requireModerateSizes`.
#pragma once

#include "vectorize/nest/nest.hpp"

namespace lanewise::vectorize::nest {

/// Both ends are included.
struct Range {
  const llvm::SCEV *low;
  const llvm::SCEV *high;
};

/// For a nest as it was lifted.
class Bounds {
public:
  explicit Bounds(Nest &nest);

  /// Of a 64-bit index. In a triangular nest, it is that over the enclosing rectangle.
  Range rangeOf(const Index &index) const;
  Range hull(const Range &first, const Range &second) const;

  /// Adds to the guard that one of the tests holds. False if none can.
  bool require(llvm::ArrayRef<AtMost> tests);
  /// Keeps counts and steps so small that sums of their products do not overflow.
  bool requireModerateSizes();

private:
  Nest &nest_;
  llvm::ScalarEvolution &evolution_;
  llvm::DenseMap<const Node *, Range> counters_;
};

} // namespace lanewise::vectorize::nest
