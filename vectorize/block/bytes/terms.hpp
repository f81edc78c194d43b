// Integer arithmetic, spelled out as a sum of terms and a bias.
#pragma once

#include "vectorize/block/bytes/reader.hpp"

namespace lanewise::vectorize::bytes {

/// `times * whole`, which is also `left * right`. A factor without a value is its bounds' constant.
struct Reader::Term {
  struct Factor {
    llvm::Value *value;
    Bounds bounds;
    /// The factor is the value shifted left so far, which the bounds include.
    int shift = 0;
  };

  Bounds bounds() const {
    const auto [low, high] =
        std::minmax({left.bounds.low * right.bounds.low, left.bounds.low * right.bounds.high,
                     left.bounds.high * right.bounds.low, left.bounds.high * right.bounds.high});
    return {low, high};
  }

  llvm::Value *whole;
  std::int64_t times;
  Factor left;
  Factor right;
  /// What `times * whole` has beyond the product.
  std::int64_t rest = 0;
};

struct Reader::Sum {
  llvm::SmallVector<Term, 8> terms;
  std::int64_t bias = 0;
};

/// Products of two numbers within these cannot overflow.
inline constexpr Bounds small{-(1 << 20), 1 << 20};

inline Bounds exactly(std::int64_t value) { return {value, value}; }
inline Bounds plus(Bounds first, Bounds second) {
  return {first.low + second.low, first.high + second.high};
}

} // namespace lanewise::vectorize::bytes
