// Lists that were read from JSON, as the elements of an array.
#pragma once

#include "support/json.hpp"

#include <string_view>
#include <vector>

namespace lanewise {

/// Throws if JSON's `number` is for an integer, and so large that parsing may have rounded it.
void checkExact(const Value &number, Kind kind, std::string_view name);

/// The shape of the array of such elements that the lists make. A complex number is a row of its
/// two parts, and a struct is an object or a row of all of its parts. `name` is for errors.
std::vector<std::size_t> shapeAs(const JsonNumbers &numbers, const Element &element,
                                 std::string_view name);

/// Fills an array of that shape. `signless` is as for `storeNumber`.
void storeElements(const JsonNumbers &numbers, const Array &array, bool signless,
                   std::string_view name);

} // namespace lanewise
