#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace lanewise {

/// Whether an array of this shape has the rows of one that is declared with these dimensions, some
/// of which may not be known. It may have further rows at its end. Where the ranks differ, one must
/// only join neighbouring dimensions of the other, as [h * w][3] does with [h][w][3]; so anything
/// fits where either is flat.
bool fitsDimensions(std::span<const std::size_t> shape,
                    std::span<const std::optional<std::int64_t>> dimensions);

} // namespace lanewise
