// Files of numbers as text, with white space between them.
#pragma once

#include "runtime/data/destination.hpp"

namespace lanewise {

/// All the numbers, row after row. A struct takes a row of its own.
Array parseNumberText(std::string_view text, const Destination &destination);

} // namespace lanewise
