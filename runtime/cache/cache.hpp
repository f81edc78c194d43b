// Compiled modules that an engine keeps for the next compile of the same source.
#pragma once

#include "jit/settings.hpp"
#include "runtime/cache/dependencies.hpp"
#include "runtime/engine/artifact.hpp"

#include <llvm/ADT/StringMap.h>

#include <list>
#include <mutex>
#include <optional>

namespace lanewise::cache {

/// A hash of all that decides the code, apart from included files.
std::string keyOf(std::string_view source, const Options &options, Format format);

/// Threads may share it.
class Cache {
public:
  std::optional<Artifact> find(const std::string &key, const jit::CacheSettings &settings);
  /// `disk` is the one that the compile used.
  void keep(const std::string &key, const Artifact &artifact, const RecordingDisk &disk,
            const jit::CacheSettings &settings);

private:
  struct Entry {
    std::string key;
    std::string bytes;
  };

  std::string recall(const std::string &key);
  void remember(const std::string &key, std::string bytes, std::size_t limit);

  std::mutex mutex_;
  /// The one that was used last comes first.
  std::list<Entry> entries_;
  llvm::StringMap<std::list<Entry>::iterator> places_;
  std::size_t bytes_ = 0;
};

} // namespace lanewise::cache
