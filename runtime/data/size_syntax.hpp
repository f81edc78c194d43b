#pragma once

#include <lanewise/value.hpp>

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace lanewise {

/// Whole numbers and the names in `numbers`, joined by + - * / % << >> and brackets. There is none
/// if the text is anything else, or if a step overflows or divides by zero.
std::optional<std::int64_t> evaluateSize(llvm::StringRef text, const Arguments &numbers);

} // namespace lanewise
