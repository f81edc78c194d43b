#pragma once

#include <cerrno>
#include <csignal>

namespace lanewise {

/// While it lives, this thread gets only EFBIG for a file that would pass `ulimit -f`, and not the
/// SIGXFSZ that ends a process. How the host handles that signal elsewhere stays as it is.
class NoFileSizeSignal {
public:
  NoFileSizeSignal() {
    sigemptyset(&signal_);
    sigaddset(&signal_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signal_, &before_);
  }
  NoFileSizeSignal(const NoFileSizeSignal &) = delete;
  NoFileSizeSignal &operator=(const NoFileSizeSignal &) = delete;
  ~NoFileSizeSignal() {
    const int reason = errno;
    const timespec noWait{};
    sigtimedwait(&signal_, nullptr, &noWait);
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    errno = reason;
  }

private:
  sigset_t signal_{};
  sigset_t before_{};
};

} // namespace lanewise
