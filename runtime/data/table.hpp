// CSV and TSV files.
#pragma once

#include "runtime/data/destination.hpp"

#include <optional>

namespace lanewise {

/// One column, by its header or its number from 1; or else all the cells, as rows by columns. A
/// struct takes a row, by its fields' names if the header has them.
Array parseTable(std::string_view text, const std::optional<std::string> &column,
                 const Destination &destination);

/// A line for each row of the array. Structs get a header.
std::string formatTable(const Array &array, char separator, bool hasHeader);

} // namespace lanewise
