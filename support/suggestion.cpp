#include "support/suggestion.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace lanewise {

std::string suggest(std::string_view wrong, std::span<const std::string_view> names) {
  constexpr std::size_t mostListed = 20;
  const unsigned tolerance =
      std::min<std::size_t>((wrong.size() + 3) / 3, wrong.size() > 2 ? 3 : 0);
  const auto distance = [&](llvm::StringRef name) {
    return name.edit_distance_insensitive(wrong, /*AllowReplacements=*/true, tolerance + 1);
  };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest != names.end() && distance(*nearest) <= tolerance)
    return fmt::format("did you mean '{}'?", *nearest);
  return fmt::format("use one of: {}{}",
                     fmt::join(names.first(std::min(names.size(), mostListed)), ", "),
                     names.size() > mostListed ? ", ..." : "");
}

} // namespace lanewise
