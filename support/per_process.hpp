#pragma once

#include <atomic>
#include <memory>
#include <unistd.h>

namespace lanewise {

/// Holds what the child of a `fork` must not share with its parent, such as threads and
/// connections. Each process makes a `T` of its own. The child leaves the parent's untouched, since
/// its locks may be held, and its destructor would end what the parent still uses.
template <typename T> class PerProcess {
public:
  PerProcess() = default;
  PerProcess(const PerProcess &) = delete;
  PerProcess &operator=(const PerProcess &) = delete;
  ~PerProcess() {
    if (Owned *owned = owned_; isOwn(owned))
      delete owned;
  }

  /// This process's, which the first call makes from `arguments`. Any thread may call it.
  T &get(const auto &...arguments) {
    Owned *owned = owned_;
    if (isOwn(owned))
      return owned->value;
    std::unique_ptr<Owned> fresh(new Owned{getpid(), T(arguments...)});
    return (owned_.compare_exchange_strong(owned, fresh.get()) ? fresh.release() : owned)->value;
  }

private:
  struct Owned {
    pid_t process;
    T value;
  };

  static bool isOwn(const Owned *owned) { return owned && owned->process == getpid(); }

  std::atomic<Owned *> owned_ = nullptr;
};

} // namespace lanewise
