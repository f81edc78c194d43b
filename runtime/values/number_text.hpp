// Files of numbers as text, with white space between them.
#pragma once

#include "runtime/values/binding.hpp"

#include <string>
#include <string_view>

namespace lanewise {

/// The parameter that the numbers are for.
struct Destination {
  std::string_view name;
  Kind kind;
  /// As for `storeNumber`.
  bool signless;
};

/// All the numbers, row after row. `path` is for errors.
Array parseNumberText(std::string_view text, std::string_view path, const Destination &destination,
                      const Allocator &allocate);

/// The start of a user's text, as valid UTF-8 for a message.
std::string excerpt(std::string_view text);

} // namespace lanewise
