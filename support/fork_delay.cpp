// The child of a fork has one thread, and all the locks that the other threads held. LLVM has many,
// and none can be reset from outside. So a fork waits until no other thread is inside the JIT, and
// lets none enter meanwhile.
//
// The wait has a limit, because a thread inside may itself wait for the one that forks: it may read
// a header from a pipe, or call a logger of the host's. The child is then "torn". Its kernels work,
// it frees nothing, and it refuses to compile.
#include "support/fork_delay.hpp"

#include "support/failure.hpp"

#include <condition_variable>
#include <pthread.h>

namespace lanewise {
namespace {

constexpr std::chrono::seconds patience(5);

struct Door {
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t threadsInside = 0;
  std::size_t waitingForks = 0;
  bool isTorn = false;
};

/// Never destroyed, since a host may free modules while it exits.
Door &door() {
  static Door &instance = *new Door;
  return instance;
}

thread_local std::size_t ownDelays = 0;
/// This thread has the mutex, while the host's own handlers of `fork` may call Lanewise.
thread_local bool isForking = false;

bool isAlone() { return door().threadsInside == std::min<std::size_t>(ownDelays, 1); }

void beforeFork() {
  std::unique_lock lock(door().mutex);
  ++door().waitingForks;
  door().changed.wait_for(lock, patience, isAlone);
  isForking = true;
  std::ignore = lock.release();
}

void afterForkInParent() {
  const std::scoped_lock lock(std::adopt_lock, door().mutex);
  isForking = false;
  --door().waitingForks;
  door().changed.notify_all();
}

void afterForkInChild() {
  const std::scoped_lock lock(std::adopt_lock, door().mutex);
  isForking = false;
  door().isTorn |= !isAlone();
  door().threadsInside = std::min<std::size_t>(ownDelays, 1);
  door().waitingForks = 0;
  // The old one counts the parent's threads among its waiters.
  std::construct_at(&door().changed);
}

[[gnu::constructor]] void watchForks() {
  door();
  pthread_atfork(beforeFork, afterForkInParent, afterForkInChild);
}

} // namespace

std::unique_lock<std::mutex> lockOutForks() {
  return isForking ? std::unique_lock<std::mutex>() : std::unique_lock(door().mutex);
}

llvm::Expected<ForkDelay> ForkDelay::begin() {
  std::unique_lock lock = lockOutForks();
  if (door().isTorn)
    return fail(ErrorCode::LoadError,
                "this process was forked while another thread had been inside Lanewise for over " +
                    llvm::Twine(patience.count()) +
                    " s, so it can only call the kernels that it has; compile before the fork, or "
                    "fork when no long compile is under way");
  if (ownDelays++ == 0) {
    if (lock)
      door().changed.wait(lock, [] { return door().waitingForks == 0; });
    ++door().threadsInside;
  }
  return ForkDelay();
}

ForkDelay::~ForkDelay() {
  if (!isHeld_ || --ownDelays > 0)
    return;
  const std::unique_lock lock = lockOutForks();
  --door().threadsInside;
  if (lock)
    door().changed.notify_all();
}

} // namespace lanewise
