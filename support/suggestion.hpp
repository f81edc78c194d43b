#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lanewise {

/// "did you mean 'saxpy'?" if one of `names` is close to `wrong`, and otherwise "use one of: ...".
std::string suggest(std::string_view wrong, std::span<const std::string_view> names);

} // namespace lanewise
