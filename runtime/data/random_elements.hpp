// The elements of `rand`.
#pragma once

#include "runtime/values/element_syntax.hpp"

#include <optional>
#include <utility>

namespace lanewise {

/// Draws each part of each element from `bounds`, which are as the user wrote them: or else from 0
/// to 1, and for integers from 0 to 99. The same `seed` gives the same elements.
void fillAtRandom(const Array &array, std::string_view seed,
                  const std::optional<std::pair<llvm::StringRef, llvm::StringRef>> &bounds,
                  const ElementSyntax &syntax);

} // namespace lanewise
