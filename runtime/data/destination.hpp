// Where a file's numbers go, and how a fault in that file is told.
#pragma once

#include "runtime/values/binding.hpp"

#include <llvm/ADT/StringRef.h>

namespace lanewise {

struct Destination {
  [[nodiscard]] Array allocate(std::uint64_t size) const {
    return allocateWithinLimit(allocator, name, element, size);
  }

  /// The file, as a message names it.
  [[nodiscard]] std::string title() const;
  [[noreturn]] void reject(std::size_t line, llvm::StringRef value, std::string_view problem) const;

  /// Returns false if `word` is no number at all. One that does not fit is an error.
  [[nodiscard]] bool store(std::size_t line, llvm::StringRef word, Kind kind,
                           std::byte *place) const;

  /// The parameter.
  std::string_view name;
  Element element;
  /// As for `storeNumber`.
  bool signless;
  std::string_view path;
  const Allocator &allocator;
};

/// Takes a line and its ending off the front, and gives the line. Files that were joined have a
/// byte-order mark each, which goes too.
llvm::StringRef takeLine(llvm::StringRef &text);

} // namespace lanewise
