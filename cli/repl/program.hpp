// The C that a session has declared so far. It is always compiled whole, so a function that is
// replaced is replaced for its callers too.
#pragma once

#include "cli/repl/declarations.hpp"

namespace lanewise::cli::repl {

class Program {
public:
  /// The kernel that lets a program of only types and macros compile.
  static constexpr std::string_view placeholder = "lanewise_placeholder";

  /// Each replaces those that declare one of its names. A prototype replaces only a prototype.
  void add(const std::vector<Declaration> &declarations);
  /// Drops what came from a file.
  void forget(std::string_view file);

  /// One translation unit, in which everything comes after what it mentions.
  [[nodiscard]] std::string source(bool isCpp) const;
  /// Whether it includes a header that only C++ has.
  [[nodiscard]] bool includesCpp() const;
  [[nodiscard]] const std::vector<Declaration> &declarations() const { return declarations_; }
  /// Null if nothing but a prototype declares the name.
  [[nodiscard]] const Declaration *find(std::string_view name) const;

private:
  std::vector<Declaration> declarations_;
};

} // namespace lanewise::cli::repl
