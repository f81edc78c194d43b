// The Redis that replicas share. It is only ever a cache: when it is down, every look-up misses and
// every write is dropped, at once, while a thread of its own tries to connect again. One that
// takes no writes, as after a failover, is down too, but is still read.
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

struct RedisReply;

class RedisStore {
public:
  /// Runs on the store's thread, a few times a second. The flag is set after an outage, in which
  /// Redis may have lost anything.
  using Upkeep = std::function<void(RedisStore &, bool hasRecovered)>;

  /// Throws for a bad URL, and not for a Redis that is down.
  RedisStore(const std::string &url, std::chrono::milliseconds ttl, spdlog::logger &log,
             Upkeep upkeep);

  std::optional<std::string> get(std::string_view key);
  void set(std::string_view key, std::string_view value);
  /// Gives the key its whole time to live again. Returns false if it is not there.
  bool renew(std::string_view key);

  [[nodiscard]] bool isUp() const { return up_; }

private:
  using Connection = std::unique_ptr<redisContext, void (*)(redisContext *)>;

  void readUrl(const std::string &text);
  void connect();
  RedisReply command(std::initializer_list<std::string_view> words);
  void watch(const std::stop_token &stop);

  std::string host_;
  int port_ = 0;
  std::string user_;
  std::string password_;
  std::string database_;
  std::string ttl_;
  std::chrono::milliseconds checkInterval_;
  spdlog::logger &log_;
  Upkeep upkeep_;

  std::mutex mutex_;
  Connection connection_;
  std::atomic<bool> up_ = false;
  /// Keeps an outage to one line of the log.
  std::string lastProblem_;
  std::jthread watcher_;
};

} // namespace lanewise::server
