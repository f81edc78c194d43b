// The errors for values and options that do not fit.
#pragma once

#include <lanewise/error.hpp>

#include <fmt/format.h>

namespace lanewise {

template <typename... Parts>
[[noreturn]] void rejectArguments(fmt::format_string<Parts...> format, Parts &&...parts) {
  throw Error(ErrorCode::BadArguments, fmt::format(format, std::forward<Parts>(parts)...));
}

[[noreturn]] inline void rejectOption(std::string_view option, std::string_view text,
                                      std::string_view remedy) {
  throw Error(ErrorCode::BadOption,
              fmt::format("'{}' is not a value of {}; {}", text, option, remedy));
}

} // namespace lanewise
