// What keeps a worker from everything but its job.
#pragma once

#include <cstdint>
#include <linux/filter.h>
#include <vector>

namespace lanewise::sandbox {

/// What becomes of a system call that is not on the list.
enum class Forbidden : std::uint8_t {
  /// It fails. A compiler then reports a file that it cannot open as it usually does.
  Fails,
  /// It ends the job.
  Traps,
};

class Confinement {
public:
  /// Confines this process, the parent, as far as it can be while it still forks: it loses its
  /// capabilities and, where the kernel has Landlock, all files and ports.
  Confinement(Forbidden forbidden, std::uint64_t cpuSeconds, std::uint64_t memory,
              unsigned threads);

  /// In a new worker: starts its threads, limits its CPU time and filters its system calls.
  void enter() const;

  /// In a worker: lets it grow by its memory limit and `extra` bytes, and never more.
  void limitMemory(std::uint64_t extra) const;

private:
  std::vector<sock_filter> filter_;
  std::uint64_t cpuSeconds_;
  std::uint64_t addressSpace_;
  unsigned threads_;
};

} // namespace lanewise::sandbox
