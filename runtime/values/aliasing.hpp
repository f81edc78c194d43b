#pragma once

#include "jit/kernel.hpp"

#include <lanewise/value.hpp>

namespace lanewise {

/// Whether the code is compiled as if the arrays of these two parameters did not overlap.
bool mustBeApart(const jit::Kernel &kernel, std::size_t first, std::size_t second);

/// Throws if two arrays overlap, one may be written, and the kernel is compiled on the premise that
/// they are apart. `sizes` has the numbers among `values` that extents use.
void checkAliasing(const jit::Kernel &kernel, std::span<const Value> values,
                   std::span<const std::optional<std::int64_t>> sizes);

} // namespace lanewise
