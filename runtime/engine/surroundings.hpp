// What a module takes symbols from, and so keeps alive.
#pragma once

#include "jit/settings.hpp"

#include <lanewise/lanewise.hpp>

#include <llvm/ADT/StringRef.h>

namespace lanewise {

struct Surroundings {
  /// Opens the libraries that the settings name, or throws.
  Surroundings(const jit::Settings &settings, std::span<const Module> imports,
               std::shared_ptr<const void> executors);

  /// For `Session::Imports`. `registered` is the host's address for the name, or zero.
  [[nodiscard]] std::uint64_t addressOf(llvm::StringRef name, std::uint64_t registered) const;

  std::vector<Module> imports;
  std::vector<std::shared_ptr<void>> libraries;
  std::shared_ptr<const void> executors;
};

/// Whether kernels see all of this library anyway, as a build system's `-lm` need not know.
bool isBuiltInLibrary(std::string_view name);

} // namespace lanewise
