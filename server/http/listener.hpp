// Accepts connections, and gives each a thread.
//
// A request spends its time waiting for a worker process, and there is a limit on connections, so
// threads that block are both simpler than callbacks and a hand-over faster.
#pragma once

#include "server/config.hpp"
#include "server/http/message.hpp"

#include <memory>

namespace spdlog {
class logger; // NOLINT(readability-identifier-naming): the name is spdlog's.
} // namespace spdlog

namespace lanewise::server {

class Listener {
public:
  /// Binds to `config.listen`. Throws if that is not loopback and there is no token.
  Listener(const Config &config, spdlog::logger &log);
  ~Listener();

  [[nodiscard]] bool isLoopback() const;
  /// Such as "http://127.0.0.1:8750", with the port that the system chose for port 0.
  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::size_t connections() const;

  /// Serves until SIGTERM or SIGINT, and then lets the requests that are under way finish. If they
  /// take longer than the drain timeout, or a second signal comes, it ends the process.
  void run(Handler &handler);

private:
  class State;

  std::unique_ptr<State> state_;
};

} // namespace lanewise::server
