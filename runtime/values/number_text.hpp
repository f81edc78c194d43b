// Files of numbers as text, with white space between them.
#pragma once

#include "runtime/values/binding.hpp"

#include <string>
#include <string_view>

namespace lanewise {

/// The parameter that the numbers are for.
struct Destination {
  std::string_view name;
  Element element;
  /// As for `storeNumber`.
  bool signless;
};

/// All the numbers, row after row. A struct takes a row of its own. `path` is for errors.
Array parseNumberText(std::string_view text, std::string_view path, const Destination &destination,
                      const Allocator &allocate);

} // namespace lanewise
