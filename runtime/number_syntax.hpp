// Numbers and quantities as users write them.
#pragma once

#include <lanewise/value.hpp>

#include <llvm/ADT/StringRef.h>

#include <charconv>
#include <chrono>
#include <optional>

namespace lanewise {

template <typename T> std::optional<T> parseReal(llvm::StringRef text) {
  T number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  return problem == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Reads a number without rounding it twice, or at all if `kind` is an integer.
std::optional<Value> parseNumber(llvm::StringRef text, Kind kind);

/// These two throw an error that names `option`.
std::size_t parseBytes(std::string_view option, llvm::StringRef text);
std::chrono::milliseconds parseSeconds(std::string_view option, llvm::StringRef text);

} // namespace lanewise
