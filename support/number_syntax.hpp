// Numbers and quantities as users write them.
#pragma once

#include <lanewise/value.hpp>

#include <llvm/ADT/StringRef.h>

#include <chrono>
#include <optional>

namespace lanewise {

/// Reads a number without rounding it twice, or at all if `kind` is an integer.
std::optional<Value> parseNumber(llvm::StringRef text, Kind kind);

/// Whether the text is a decimal number, however large or small.
bool isDecimal(llvm::StringRef text);

/// These two throw an error that names `option`.
std::size_t parseBytes(std::string_view option, llvm::StringRef text);
std::chrono::milliseconds parseSeconds(std::string_view option, llvm::StringRef text);

} // namespace lanewise
