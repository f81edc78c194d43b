// Numbers as spreadsheets write them: 1234.5, 1234,5, 1,234.5, 1.234,5 or 1 234,5.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace lanewise {

/// What one cell shows about the mark for decimals.
enum class Mark : std::uint8_t {
  /// Nothing, since it has no mark or is no number.
  None,
  Point,
  Comma,
  /// As in 12.500 and 12,500, each of which is a whole number in much of the world.
  PointOrThousands,
  CommaOrThousands,
};

Mark markIn(llvm::StringRef cell);

/// The cell as C writes a number, given its mark for decimals. It may be a view of `room`. What is
/// not a number in that style stays as it is.
llvm::StringRef inPlainForm(llvm::StringRef cell, char decimal, std::string &room);

/// Whether it is a number, with or without a unit, or a sign that one is missing. A heading is not.
bool looksLikeData(llvm::StringRef cell);

} // namespace lanewise
