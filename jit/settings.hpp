#pragma once

#include "jit/architecture.hpp"
#include "jit/link/debug_tool.hpp"
#include "jit/optimize/pipeline_options.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace lanewise::jit {

constexpr std::size_t maxSourceBytes = std::size_t{16} << 20;
/// How deeply brackets may nest. Both parsers recurse on them.
constexpr unsigned maxNesting = 256;

/// `Ir` covers text and bitcode.
enum class Language : std::uint8_t { Auto, C, Ir };

enum class CachePlace : std::uint8_t { Nowhere, Memory, Disk };

struct CacheSettings {
  CachePlace place = CachePlace::Nowhere;
  /// Empty for the user's own.
  std::string folder;
  std::size_t bytes = std::size_t{256} << 20;
};

/// The options of one compile, parsed.
struct Settings {
  Architecture architecture = Architecture::X86;
  std::string cpu = "native";
  Language language = Language::Auto;
  /// What diagnostics call the source. `#include "..."` looks in its folder.
  std::string sourceName = "<source>";
  /// Each is NAME or NAME=VALUE.
  std::vector<std::string> defines;
  std::vector<std::string> includePaths;
  /// What `#include` and `#embed` can read, if not the disk.
  llvm::vfs::FileSystem *files = nullptr;
  /// The text of each constant, by its parameter's name.
  std::map<std::string, std::string> constants;
  PipelineOptions pipeline;
  DebugTool debugTool = DebugTool::None;
  CacheSettings cache;
  /// Whether the runtime logs to standard error.
  bool log = false;
};

} // namespace lanewise::jit
