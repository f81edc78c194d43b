#pragma once

#include <lanewise/value.hpp>

#include <vector>

namespace lanewise {

/// The array's shape, or for a flat one its length.
inline std::vector<std::size_t> dimensionsOf(const Array &array) {
  return array.shape().empty() ? std::vector{array.size()} : array.shape();
}

} // namespace lanewise
