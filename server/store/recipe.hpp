#pragma once

#include <lanewise/options.hpp>

#include <optional>
#include <string>

namespace lanewise::server {

/// A source and its options: all that an id stands for.
class Recipe {
public:
  /// Options that differ only in order, or in stating a default, give the same id.
  Recipe(std::string_view source, const Options &options);

  /// The recipe whose `bytes` these are, if they have that id.
  static std::optional<Recipe> fromBytes(std::string_view id, std::string bytes);

  /// The same source, with `overrides` on top of the options.
  [[nodiscard]] Recipe with(const Options &overrides) const;

  /// The SHA-256 of `bytes`, in hexadecimal.
  [[nodiscard]] const std::string &id() const { return id_; }
  /// Each option as NAME=VALUE and a null byte, another null byte, and the source.
  [[nodiscard]] const std::string &bytes() const { return bytes_; }
  [[nodiscard]] std::string_view source() const;
  [[nodiscard]] Options options() const;

private:
  explicit Recipe(std::string bytes);

  std::string bytes_;
  std::string id_;
};

std::string sha256(std::string_view bytes);

} // namespace lanewise::server
