// One element as people type it: `2`, `1+2j`, `{1, 2}` or `{x=1, v=[2, 3]}`.
#pragma once

#include <lanewise/value.hpp>

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace lanewise {

/// Cuts the text at each `separator` that is outside brackets and quotes.
std::vector<llvm::StringRef> splitOutside(llvm::StringRef text, llvm::StringRef separator);

/// The items between a list's brackets. A comma may follow the last.
std::vector<llvm::StringRef> itemsOf(llvm::StringRef text);

/// An element, or lists of elements that may nest.
struct NestedItems {
  std::vector<llvm::StringRef> items;
  /// From the outermost list in. Empty for a lone element.
  std::vector<std::size_t> shape;
};
/// Nothing if the rows differ in shape.
std::optional<NestedItems> nestedItemsOf(llvm::StringRef text);

struct ElementSyntax {
  /// The text as a number of this kind, rounded to it.
  [[nodiscard]] Value number(llvm::StringRef text, Kind kind) const;
  /// What is between the quotes, with its escapes resolved.
  [[nodiscard]] std::string bytes(llvm::StringRef text) const;
  /// Stores the element over the zeros at `place`. A struct needs all of its fields, in order or by
  /// name.
  void read(llvm::StringRef text, const Element &element, std::byte *place) const;

  /// What an error's message starts with.
  std::string context;
  /// As for `storeNumber`.
  bool signless = false;
};

/// The start of a user's text, as valid UTF-8 for a message.
std::string excerpt(std::string_view text);

} // namespace lanewise
