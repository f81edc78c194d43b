// Keeps `fork` from copying the JIT in the middle of a change.
#pragma once

#include <llvm/Support/Error.h>

#include <mutex>
#include <utility>

namespace lanewise {

/// While one lives, a `fork` in another thread waits. All work with LLVM, a session or a cache
/// needs one. They nest. Kernels and their constructors run without one, since they may never end.
class ForkDelay {
public:
  /// Fails in the child of a fork that gave up waiting, where any lock may be held for ever.
  static llvm::Expected<ForkDelay> begin();

  ForkDelay(ForkDelay &&other) noexcept : isHeld_(std::exchange(other.isHeld_, false)) {}
  ~ForkDelay();

private:
  ForkDelay() = default;

  bool isHeld_ = true;
};

/// Deletes `object` under a delay. It is left alone where there can be none.
template <typename T> void deleteBetweenForks(T *object) {
  if (const auto delay = llvm::expectedToOptional(ForkDelay::begin()))
    delete object;
}

/// The one lock that every fork waits for, however long that takes, and that is free in every
/// child. It is for a few statements that wait for nothing and begin no delay.
[[nodiscard]] std::unique_lock<std::mutex> lockOutForks();

} // namespace lanewise
