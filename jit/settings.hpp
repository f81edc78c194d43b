#pragma once

#include "jit/architecture.hpp"
#include "jit/link/debug_tool.hpp"
#include "jit/optimize/pipeline_options.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace lanewise::jit {

constexpr std::size_t maxSourceBytes = std::size_t{16} << 20;
/// How deeply brackets may nest. Both parsers recurse on them.
constexpr unsigned maxNesting = 256;

/// `Ir` covers text and bitcode.
enum class Language : std::uint8_t { Auto, C, Cpp, Ir };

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
  /// Files that are compiled too, and linked into the module.
  std::vector<std::string> moreSources;
  /// If there are any, the only functions that are kernels. They may be static.
  std::vector<std::string> kernels;
  /// As for `-std`. Empty for the default.
  std::string standard;
  bool wrapsSigned = false;
  bool strictAliasing = true;
  /// Each is NAME or NAME=VALUE.
  std::vector<std::string> defines;
  std::vector<std::string> includePaths;
  std::vector<std::string> systemPaths;
  /// Text that comes ahead of each C or C++ source, and the files that follow it.
  std::string prelude;
  std::vector<std::string> forcedIncludes;
  /// From `precompile`, for this prelude and the source's opening. Without it they are parsed.
  std::string_view preamble;
  /// What `#include` and `#embed` can read, if not the disk.
  llvm::vfs::FileSystem *files = nullptr;
  /// The text of each constant, by its parameter's name.
  std::map<std::string, std::string> constants;
  PipelineOptions pipeline;
  /// Whether an engine is to load quick code first. Nothing else heeds it.
  bool isTiered = false;
  std::vector<std::string> libraries;
  std::vector<std::string> libraryPaths;
  DebugTool debugTool = DebugTool::None;
  CacheSettings cache;
  /// Whether the runtime logs to standard error.
  bool log = false;
};

} // namespace lanewise::jit
