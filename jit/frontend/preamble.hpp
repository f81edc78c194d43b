// Parses once what many sources start with: the prelude, and then the standard headers that a
// source includes ahead of all else.
#pragma once

#include "jit/settings.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>
#include <vector>

namespace lanewise::jit {

struct Opening {
  /// One `#include` for each header, without comments, so that sources have it in common.
  std::string includes;
  /// The source, with spaces in their place.
  std::string rest;
};

/// `source` is plain text.
Opening splitOpening(llvm::StringRef source, const Settings &settings);

struct Precompiled {
  /// For `Settings::preamble`.
  std::string bytes;
  /// In order, a `hashOfName` for each word that the preprocessor saw. A macro of any other name
  /// would have changed nothing.
  std::vector<std::uint64_t> names;
};

std::uint64_t hashOfName(llvm::StringRef name);

/// `settings.language` is C or C++. It fails for a warning too, which no later compile would
/// repeat.
llvm::Expected<Precompiled> precompile(llvm::StringRef includes, Settings settings);

} // namespace lanewise::jit
