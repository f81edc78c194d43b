#pragma once

#include "support/quantity.hpp"

#include <lanewise/error.hpp>

#include <atomic>

namespace lanewise::server {

/// One request's share of the memory that all requests may hold.
class MemoryLease {
public:
  MemoryLease(std::atomic<std::size_t> &total, std::size_t limit) : total_(total), limit_(limit) {}
  MemoryLease(const MemoryLease &) = delete;
  MemoryLease &operator=(const MemoryLease &) = delete;
  ~MemoryLease() { total_ -= held_; }

  [[nodiscard]] std::size_t held() const { return held_; }

  /// Throws if no request could hold this much.
  void foresee(double bytes) const {
    if (bytes > static_cast<double>(limit_))
      throw Error(ErrorCode::TooLarge,
                  fmt::format("the request needs more memory than the limit of {} (--max-memory); "
                              "send smaller arrays, or binary tensors",
                              formatBytes(limit_)));
  }

  /// Call it before allocating. It never waits, since requests could then wait for each other.
  void grow(std::size_t bytes) {
    foresee(static_cast<double>(held_) + static_cast<double>(bytes));
    std::size_t before = total_;
    do {
      if (bytes > limit_ - before)
        throw Error(ErrorCode::Busy, fmt::format("requests hold all of the server's {} of memory "
                                                 "(--max-memory); try again soon",
                                                 formatBytes(limit_)));
    } while (!total_.compare_exchange_weak(before, before + bytes));
    held_ += bytes;
  }

  void shrink(std::size_t bytes) {
    held_ -= bytes;
    total_ -= bytes;
  }

private:
  std::atomic<std::size_t> &total_;
  std::size_t limit_;
  std::size_t held_ = 0;
};

} // namespace lanewise::server
