#pragma once

#include <lanewise/export.h>

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lanewise {

/// One row of the table of options.
struct OptionInfo {
  std::string_view name;
  /// The values that it takes, such as "strict|portable|relaxed".
  std::string_view values;
  std::string_view defaultValue;
  std::string_view help;
  /// Whether setting it again adds a value, where otherwise the last one wins.
  bool repeatable = false;
};

/// How to compile, by the names and values that the command line uses:
///
///     Options options{{"cpu", "x86-64-v3"}, {"fp", "relaxed"}};
///
/// A compile's options apply on top of its engine's.
class LANEWISE_API Options {
public:
  using Setting = std::pair<std::string, std::string>;

  Options() = default;
  Options(std::initializer_list<std::pair<std::string_view, std::string_view>> settings);

  /// Throws `Error` for an unknown name or value, and then changes nothing.
  Options &set(std::string_view name, std::string_view value);

  /// What has been set, in order.
  [[nodiscard]] std::span<const Setting> settings() const { return settings_; }

  /// Every option.
  static std::span<const OptionInfo> table();

private:
  std::vector<Setting> settings_;
};

} // namespace lanewise
