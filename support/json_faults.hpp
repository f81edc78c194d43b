// What the reader of JSON and the views of its tree both say of bad input.
#pragma once

#include "support/json_reader.hpp"

#include <lanewise/error.hpp>

#include <fmt/format.h>

#include <limits>

namespace lanewise::json {

template <typename... Parts>
[[noreturn]] void badJson(fmt::format_string<Parts...> format, Parts &&...parts) {
  throw BadJson(fmt::format(format, std::forward<Parts>(parts)...));
}

template <typename... Parts>
[[noreturn]] void tooLarge(fmt::format_string<Parts...> format, Parts &&...parts) {
  throw Error(ErrorCode::TooLarge, fmt::format(format, std::forward<Parts>(parts)...));
}

[[noreturn]] inline void tooLong(std::string_view what, std::size_t limit) {
  tooLarge("{} is longer than the limit of {} bytes; shorten it", what, limit);
}

inline std::string describe(std::string_view key) {
  return key.empty() ? "the body" : fmt::format("'{:.80}'", key);
}

inline Value specialNumber(std::string_view text) {
  using Limits = std::numeric_limits<double>;
  if (text == "NaN")
    return Limits::quiet_NaN();
  if (text == "Infinity" || text == "-Infinity")
    return text.front() == '-' ? -Limits::infinity() : Limits::infinity();
  return {};
}

[[noreturn]] inline void unknownMember(std::string_view owner, std::string_view member,
                                       std::span<const std::string_view> names) {
  badJson("{} has the unknown member '{:.80}'; use only: {}", describe(owner), member,
          fmt::join(names, ", "));
}

} // namespace lanewise::json
