// Lets threads that want the same code at once share one compile.
#pragma once

#include "runtime/cache/dependencies.hpp"
#include "runtime/engine/artifact.hpp"

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>

namespace lanewise::cache {

class Flights {
public:
  /// Returns what `make` does, which reads through `disk`; or a copy of what another thread is
  /// making for the same key, with `timings.cached` set. The caller holds a `ForkDelay`.
  Artifact share(const std::string &key, llvm::IntrusiveRefCntPtr<RecordingDisk> disk,
                 llvm::function_ref<Artifact()> make);

private:
  struct Flight {
    llvm::IntrusiveRefCntPtr<RecordingDisk> disk;
    bool hasPassengers = false;
    /// Empty if it failed, which each thread then finds out for itself.
    std::optional<Artifact> artifact;
    bool hasLanded = false;
  };

  std::mutex mutex_;
  std::condition_variable landed_;
  std::map<std::string, std::shared_ptr<Flight>> flights_;
};

} // namespace lanewise::cache
