// HTTP/1.1 on one socket.
#pragma once

#include "server/config.hpp"
#include "server/http/message.hpp"

#include <atomic>

namespace lanewise::server {

/// Whether a connection has a request under way. Its own thread and the listener share this.
class Occupancy {
public:
  using Clock = std::chrono::steady_clock;

  /// False if the connection has been given up.
  bool begin() { return idleSince_.exchange(busy) != givenUp; }
  void end() { idleSince_ = Clock::now(); }

  /// `busy` unless it waits for a request, or for the rest of its headers.
  [[nodiscard]] Clock::time_point idleSince() const { return idleSince_; }
  /// False if a request has begun since then.
  bool giveUp(Clock::time_point idleSince) {
    return idleSince_.compare_exchange_strong(idleSince, givenUp);
  }

  static constexpr Clock::time_point busy = Clock::time_point::max();

private:
  static constexpr Clock::time_point givenUp = Clock::time_point::min();

  std::atomic<Clock::time_point> idleSince_ = Clock::now();
};

/// Answers requests until the client leaves or is too slow, or until the descriptor `draining`
/// becomes readable and no request is under way. It blocks its thread.
void serveConnection(int socket, const std::string &peer, int draining, const Config &config,
                     Handler &handler, Occupancy &occupancy);

/// Throws if a body of this size is past the limit.
void checkBodySize(std::uint64_t size, const Config &config);

/// The status line and the headers.
std::string headOf(const Response &response, bool keepAlive);

} // namespace lanewise::server
