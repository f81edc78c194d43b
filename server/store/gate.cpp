#include "server/store/gate.hpp"

#include <lanewise/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace lanewise::server {

Gate::Place::Place(Gate &gate, const Guest &guest) : gate_(gate), guest_(guest) {
  using enum Waiter::Fate;
  std::unique_lock lock(gate.mutex_);
  Waiter waiter{guest, {}};
  gate.queue_.push_back(&waiter);
  gate.count(guest, 0, 1);
  gate.admitWaiters();
  gate.shortenQueue();
  while (!waiter.wake.wait_for(lock, sandbox::abandonmentCheck,
                               [&] { return waiter.fate != Waiting; })) {
    lock.unlock();
    const bool hasLeft = guest.hasLeft && guest.hasLeft();
    lock.lock();
    if (hasLeft && waiter.fate == Waiting) {
      gate.leaveQueue(waiter, Displaced);
      gate.admitWaiters();
      throw sandbox::abandoned();
    }
  }
  if (waiter.fate == Displaced)
    throw Error(ErrorCode::Busy,
                fmt::format("the queue of {} is at its limit of {} (--max-queue); try again soon",
                            gate.jobs_, gate.maxQueue_));
  start_ = std::chrono::steady_clock::now();
}

Gate::Place::~Place() {
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_;
  const std::scoped_lock lock(gate_.mutex_);
  gate_.names_[guest_.name].seconds += time.count();
  gate_.count(guest_, -1, 0);
  gate_.admitWaiters();
}

void Gate::count(const Guest &guest, int active, int queued) {
  Load &client = clients_[guest.identity];
  for (Load *load : {&total_, &client, &names_[guest.name]}) {
    load->active += active;
    load->queued += queued;
  }
  if (client.active == 0 && client.queued == 0)
    clients_.erase(guest.identity);
}

void Gate::leaveQueue(Waiter &waiter, Waiter::Fate fate) {
  queue_.remove(&waiter);
  count(waiter.guest, fate == Waiter::Fate::Admitted, -1);
  waiter.fate = fate;
  waiter.wake.notify_one();
}

void Gate::admitWaiters() {
  const auto activeOf = [&](const Waiter *each) {
    return clients_.at(each->guest.identity).active;
  };
  while (!queue_.empty()) {
    Waiter *next = *std::ranges::min_element(queue_, {}, activeOf);
    const std::size_t share = std::max<std::size_t>(places_ / clients_.size(), 1);
    if (total_.active >= (activeOf(next) < share ? 2 * places_ : places_))
      return;
    leaveQueue(*next, Waiter::Fate::Admitted);
  }
}

void Gate::shortenQueue() {
  if (queue_.size() <= maxQueue_)
    return;
  // The newest job of the client that has most waiting.
  const auto last = std::ranges::max_element(queue_.rbegin(), queue_.rend(), {}, [&](Waiter *each) {
    return clients_.at(each->guest.identity).queued;
  });
  leaveQueue(**last, Waiter::Fate::Displaced);
}

Gate::Load Gate::total() const {
  const std::scoped_lock lock(mutex_);
  return total_;
}

std::map<std::string_view, Gate::Load> Gate::byName() const {
  const std::scoped_lock lock(mutex_);
  return names_;
}

} // namespace lanewise::server
