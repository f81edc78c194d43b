// Cuts C or C++ source into its top-level declarations, so that the REPL can replace them one at a
// time. It reads tokens only: whether the text is valid is for the compiler to say.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise::cli::repl {

struct Declaration {
  enum class Kind : std::uint8_t { Include, Macro, Prototype, Function, Other };

  Kind kind = Kind::Other;
  std::string text;
  /// Where it starts, for diagnostics. What was typed has no file.
  std::string file;
  unsigned line = 1;
  /// A tag is named with its keyword, as "struct point".
  std::vector<std::string> names;
  std::set<std::string> mentions;
};

struct Declarations {
  enum class End : std::uint8_t {
    Whole,
    /// The last one lacks its semicolon or its body.
    Short,
    /// It has a bracket, a comment or a conditional that is still open.
    Open,
  };

  std::vector<Declaration> list;
  End end = End::Whole;
};

Declarations splitDeclarations(std::string_view source);

/// What an `#include` names, with its brackets or quotes; otherwise empty.
std::string_view headerOf(const Declaration &declaration);

bool isKeyword(std::string_view word);

} // namespace lanewise::cli::repl
