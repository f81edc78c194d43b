#include "runtime/cache/flights.hpp"

#include <llvm/ADT/ScopeExit.h>

namespace lanewise::cache {

Artifact Flights::share(const std::string &key, llvm::IntrusiveRefCntPtr<RecordingDisk> disk,
                        llvm::function_ref<Artifact()> make) {
  std::unique_lock lock(mutex_);
  const auto [place, leads] = flights_.try_emplace(key, std::make_shared<Flight>());
  const std::shared_ptr<Flight> flight = place->second;
  if (!leads) {
    flight->hasPassengers = true;
    landed_.wait(lock, [&] { return flight->hasLanded; });
    lock.unlock();
    // This thread may have changed a header after the other had read it.
    if (!flight->artifact || !flight->disk->isCurrent())
      return make();
    Artifact copy = *flight->artifact;
    copy.report.timings = {.cached = true};
    return copy;
  }
  flight->disk = std::move(disk);
  lock.unlock();
  const llvm::scope_exit land([&] {
    if (!lock)
      lock.lock();
    flight->hasLanded = true;
    flights_.erase(key);
    landed_.notify_all();
  });
  Artifact artifact = make();
  lock.lock();
  if (flight->hasPassengers && artifact.isRepeatable)
    flight->artifact = artifact;
  return artifact;
}

} // namespace lanewise::cache
