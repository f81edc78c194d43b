#pragma once

#include "jit/pipeline.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace lanewise::jit {

/// `Ir` covers text and bitcode.
enum class Language : std::uint8_t { Auto, C, Ir };

/// The options of one compile, parsed.
struct Settings {
  std::string cpu = "native";
  Language language = Language::Auto;
  /// What diagnostics call the source. `#include "..."` looks in its folder.
  std::string sourceName = "<source>";
  /// Each is NAME or NAME=VALUE.
  std::vector<std::string> defines;
  std::vector<std::string> includePaths;
  PipelineOptions pipeline;
  /// Whether the runtime logs to standard error.
  bool log = false;
};

} // namespace lanewise::jit
