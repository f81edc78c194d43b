// A JSON file that is a list of numbers, of such lists, or of structs.
#pragma once

#include "runtime/data/destination.hpp"

namespace lanewise {

Array parseJsonFile(std::string_view text, const Destination &destination);

/// Lists that nest as the array's shape does.
std::string formatJsonFile(const Array &array);

} // namespace lanewise
