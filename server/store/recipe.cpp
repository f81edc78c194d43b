#include "server/store/recipe.hpp"

#include "runtime/engine/option_table.hpp"
#include "runtime/engine/overlay.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

namespace lanewise::server {
namespace {

/// Calls `visit` with each NAME=VALUE, and returns the source.
llvm::StringRef split(llvm::StringRef bytes, llvm::function_ref<void(llvm::StringRef)> visit) {
  while (true) {
    const auto [setting, rest] = bytes.split('\0');
    if (setting.empty())
      return rest;
    visit(setting);
    bytes = rest;
  }
}

} // namespace

std::string sha256(std::string_view bytes) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)), /*LowerCase=*/true);
}

Recipe::Recipe(std::string bytes) : bytes_(std::move(bytes)), id_(sha256(bytes_)) {}

Recipe::Recipe(std::string_view source, const Options &options)
    : Recipe(canonicalForm(options).append(source)) {}

std::optional<Recipe> Recipe::fromBytes(std::string_view id, std::string bytes) {
  Recipe recipe(std::move(bytes));
  return recipe.id() == id ? std::optional(std::move(recipe)) : std::nullopt;
}

Recipe Recipe::with(const Options &overrides) const {
  return {source(), overlay(options(), overrides)};
}

std::string_view Recipe::source() const {
  return split(bytes_, [](llvm::StringRef) {});
}

Options Recipe::options() const {
  Options options;
  split(bytes_, [&](llvm::StringRef setting) {
    const auto [name, value] = setting.split('=');
    options.set(name, value);
  });
  return options;
}

} // namespace lanewise::server
