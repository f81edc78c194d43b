#include "server/store/gate.hpp"

#include <lanewise/error.hpp>

#include <fmt/core.h>

namespace lanewise::server {

void Gate::lock() {
  std::unique_lock lock(mutex_);
  if (active_ < places_) {
    ++active_;
    return;
  }
  if (queue_.size() >= maxQueue_)
    throw Error(ErrorCode::Busy,
                fmt::format("the queue of {} is at its limit of {} (--max-queue); try again soon",
                            jobs_, maxQueue_));
  Waiter waiter;
  queue_.push_back(&waiter);
  waiter.wake.wait(lock, [&] { return waiter.admitted; });
}

void Gate::unlock() {
  const std::scoped_lock lock(mutex_);
  if (queue_.empty()) {
    --active_;
    return;
  }
  queue_.front()->admitted = true;
  queue_.front()->wake.notify_one();
  queue_.pop_front();
}

std::size_t Gate::active() const {
  const std::scoped_lock lock(mutex_);
  return active_;
}

std::size_t Gate::queued() const {
  const std::scoped_lock lock(mutex_);
  return queue_.size();
}

} // namespace lanewise::server
