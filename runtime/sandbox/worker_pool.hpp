// The host's end of one parent process, and the workers that it has forked ahead of time.
#pragma once

#include "support/descriptor.hpp"

#include <chrono>
#include <deque>
#include <filesystem>
#include <mutex>
#include <sys/types.h>

namespace lanewise::sandbox {

/// A process that does one job. Dropping the handle kills it.
class Worker {
public:
  explicit Worker(Descriptor socket) : socket_(std::move(socket)) {}
  Worker(Worker &&) = default;
  ~Worker();

  [[nodiscard]] int socket() const { return socket_.get(); }

private:
  Descriptor socket_;
};

class WorkerPool {
public:
  /// Starts `program`, and does not wait for it.
  WorkerPool(std::filesystem::path program, std::chrono::milliseconds timeout, std::size_t memory,
             std::size_t spares, std::size_t threads = 1);
  WorkerPool(const WorkerPool &) = delete;
  WorkerPool &operator=(const WorkerPool &) = delete;
  ~WorkerPool();

  /// Returns once the parent can fork workers. Starts another if it has died.
  Worker take();

private:
  void start();
  void awaitParent();
  void stop();
  /// Returns false if the parent has died.
  bool order();

  std::filesystem::path program_;
  std::string cpuSeconds_;
  std::string memory_;
  std::string threads_;
  std::size_t spareCount_;

  std::mutex mutex_;
  pid_t parent_ = 0;
  bool ready_ = false;
  Descriptor control_;
  std::deque<Worker> spares_;
};

/// Throws a `SandboxError` for what could not be done, with the system's reason.
[[noreturn]] void failToSetUp(std::string_view action, int reason);

} // namespace lanewise::sandbox
