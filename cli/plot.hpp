#pragma once

#include <lanewise/value.hpp>

#include <string>

namespace lanewise::cli {

/// Lines of text that show the numbers: a matrix as shades, a few columns as a curve each, and
/// anything else as one curve. A complex number counts as its modulus. Throws for structs.
std::string plotOf(const Array &array);

} // namespace lanewise::cli
