#include "runtime/values/shape.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace lanewise {
namespace {

/// The number of elements in a row, in a row of rows, and so on, short of the whole array.
std::vector<std::size_t> rowSizes(std::span<const std::size_t> lengths) {
  std::vector<std::size_t> sizes;
  for (const std::size_t length : llvm::reverse(lengths.subspan(1)))
    sizes.push_back(llvm::SaturatingMultiply(sizes.empty() ? 1 : sizes.back(), length));
  return sizes;
}

} // namespace

bool fitsDimensions(std::span<const std::size_t> shape,
                    std::span<const std::optional<std::int64_t>> dimensions) {
  if (shape.size() < 2 || dimensions.size() < 2)
    return true;
  if (shape.size() == dimensions.size()) {
    for (std::size_t axis = 1; axis < shape.size(); ++axis)
      if (dimensions[axis] && std::cmp_not_equal(shape[axis], *dimensions[axis]))
        return false;
    return std::cmp_greater_equal(shape.front(), dimensions.front().value_or(0));
  }
  std::vector<std::size_t> stated;
  for (const std::optional<std::int64_t> &dimension : dimensions)
    stated.push_back(dimension.value_or(0));
  // Rows that are empty, or of a length that is not known, contradict nothing.
  if (llvm::is_contained(shape, 0U) || llvm::is_contained(llvm::drop_begin(stated), 0U))
    return true;
  return shape.size() > stated.size() ? std::ranges::includes(rowSizes(shape), rowSizes(stated))
                                      : std::ranges::includes(rowSizes(stated), rowSizes(shape));
}

} // namespace lanewise
