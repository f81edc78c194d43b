#pragma once

#include "server/store/guest.hpp"

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <string_view>

namespace lanewise::server {

/// Lets a number of jobs go on at once and a number more wait, and shares both fairly among
/// clients.
///
/// A job may last until its timeout, so it is no use to wait for one of another client. A client
/// that has less than an even share of the places therefore starts at once, up to twice the places
/// in all, and those that are over their share start nothing until the number has come down.
class Gate {
public:
  /// `jobs` says what they are, such as "compiles".
  Gate(std::string_view jobs, std::size_t places, std::size_t maxQueue)
      : jobs_(jobs), places_(places), maxQueue_(maxQueue) {}

  /// A job is under way while this lives.
  class Place {
  public:
    /// Waits. Throws `Busy` if the queue has no room for this client, or `Interrupted` if it
    /// leaves.
    Place(Gate &gate, const Guest &guest);
    Place(const Place &) = delete;
    Place &operator=(const Place &) = delete;
    ~Place();

  private:
    Gate &gate_;
    const Guest &guest_;
    std::chrono::steady_clock::time_point start_;
  };

  struct Load {
    std::size_t active = 0;
    std::size_t queued = 0;
    /// Of the jobs that have ended.
    double seconds = 0;
  };
  [[nodiscard]] Load total() const;
  /// By `Guest::name`.
  [[nodiscard]] std::map<std::string_view, Load> byName() const;

private:
  struct Waiter {
    enum class Fate : std::uint8_t { Waiting, Admitted, Displaced };

    const Guest &guest;
    std::condition_variable wake;
    Fate fate = Fate::Waiting;
  };

  /// These four need the lock.
  void count(const Guest &guest, int active, int queued);
  void leaveQueue(Waiter &waiter, Waiter::Fate fate);
  void admitWaiters();
  void shortenQueue();

  std::string_view jobs_;
  std::size_t places_;
  std::size_t maxQueue_;
  mutable std::mutex mutex_;
  /// In order of arrival.
  std::list<Waiter *> queue_;
  Load total_;
  /// Only those that have a job.
  std::map<std::string, Load> clients_;
  std::map<std::string_view, Load> names_;
};

} // namespace lanewise::server
