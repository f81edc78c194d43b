// The Redis that replicas share. It is only ever a cache: when it is down, every look-up misses and
// every write is dropped, at once, while a thread of its own tries to connect again.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

struct redisContext; // NOLINT(readability-identifier-naming): the name is hiredis's.

namespace spdlog {
class logger; // NOLINT(readability-identifier-naming): the name is spdlog's.
} // namespace spdlog

namespace lanewise::server {

class RedisStore {
public:
  /// Throws for a bad URL, and not for a Redis that is down. `reconnected` runs on the store's
  /// thread after an outage, in which Redis may have lost anything.
  RedisStore(const std::string &url, std::chrono::milliseconds ttl, spdlog::logger &log,
             std::function<void(RedisStore &)> reconnected);

  /// Both give the key a new time to live.
  std::optional<std::string> get(std::string_view key);
  void set(std::string_view key, std::string_view value);

  [[nodiscard]] bool isUp() const { return up_; }

private:
  using Connection = std::unique_ptr<redisContext, void (*)(redisContext *)>;

  void connect();
  std::optional<std::string> command(std::initializer_list<std::string_view> words);
  void watch(const std::stop_token &stop);

  std::string host_;
  int port_ = 0;
  std::string user_;
  std::string password_;
  std::string database_;
  std::string ttl_;
  spdlog::logger &log_;
  std::function<void(RedisStore &)> reconnected_;

  std::mutex mutex_;
  Connection connection_;
  std::atomic<bool> up_ = false;
  /// Keeps an outage to one line of the log.
  std::string lastProblem_;
  std::jthread watcher_;
};

} // namespace lanewise::server
