// Precompiled headers, for the sources that start alike.
#pragma once

#include "jit/frontend/preamble.hpp"
#include "runtime/cache/dependencies.hpp"
#include "support/descriptor.hpp"

#include <lanewise/options.hpp>

#include <llvm/ADT/StringMap.h>

#include <functional>
#include <memory>
#include <mutex>

namespace lanewise::cache {

struct Preamble {
  jit::Precompiled headers;
  /// For a sandbox, the bytes are in this file instead.
  Descriptor file;
  std::size_t size = 0;
  /// What its compile has read.
  llvm::IntrusiveRefCntPtr<RecordingDisk> disk = llvm::makeIntrusiveRefCnt<RecordingDisk>();
};

/// Threads may share it.
class Preambles {
public:
  using Entry = std::shared_ptr<const Preamble>;
  /// Fills in a preamble, reading through its disk, or returns false if there can be none. Its
  /// arguments are all that the preamble is then known by.
  using Maker = std::function<bool(const std::string &includes, const Options &, Preamble &)>;

  /// Null if the source is better compiled without one. Making one takes longer than parsing, so
  /// unless there is a prelude, that waits for the second source that could use it.
  Entry find(std::string_view source, const Options &options, const Maker &make);

private:
  struct Slot {
    /// Null while it is being made, and if it cannot be.
    Entry entry;
    bool isTried = false;
    bool isRefused = false;
    std::uint64_t lastUse = 0;
  };

  Slot obtain(const std::string &includes, const Options &options, bool isEager, const Maker &make);
  void makeRoom();

  std::mutex mutex_;
  llvm::StringMap<Slot> slots_;
  std::uint64_t uses_ = 0;
};

} // namespace lanewise::cache
