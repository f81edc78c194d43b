#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string_view>

namespace lanewise::server {

/// Lets a number of jobs go on at once, and a number more wait, in order of arrival.
class Gate {
public:
  /// `jobs` says what they are, such as "compiles".
  Gate(std::string_view jobs, std::size_t places, std::size_t maxQueue)
      : jobs_(jobs), places_(places), maxQueue_(maxQueue) {}

  /// Waits for a place, or throws `Busy` at once. These two suit `std::scoped_lock`.
  void lock();
  void unlock();

  [[nodiscard]] std::size_t active() const;
  [[nodiscard]] std::size_t queued() const;

private:
  struct Waiter {
    std::condition_variable wake;
    bool admitted = false;
  };

  std::string_view jobs_;
  std::size_t places_;
  std::size_t maxQueue_;
  mutable std::mutex mutex_;
  std::size_t active_ = 0;
  std::deque<Waiter *> queue_;
};

} // namespace lanewise::server
