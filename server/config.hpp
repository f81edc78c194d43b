// The settings of `lanewise serve`, with their defaults. Each has a flag.
#pragma once

#include <lanewise/sandbox.hpp>

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

namespace lanewise::server {

struct Config {
  std::string listen = "127.0.0.1:8750";
  struct Token {
    /// Empty for the one that any number of clients may share.
    std::string client;
    std::string secret;
  };
  /// Empty if requests need none.
  std::vector<Token> tokens;
  std::vector<std::string> allowedHosts;
  std::string logLevel = "info";

  /// A redis:// URL, or empty.
  std::string store;
  std::chrono::milliseconds storeTtl = std::chrono::hours(7 * 24);

  SandboxSettings sandbox;
  /// How many compiles, and how many runs, go on at once. There are more than cores, so that a few
  /// endless loops do not hold up everything else.
  std::size_t workers = std::max(8U, 2 * std::thread::hardware_concurrency());

  std::size_t maxSource = std::size_t{1} << 20;
  std::size_t maxBody = std::size_t{256} << 20;
  std::size_t maxOutput = std::size_t{256} << 20;
  std::size_t maxDepth = 32;
  std::size_t maxConnections = 512;
  std::size_t maxQueue = 128;
  std::size_t maxMemory = std::size_t{2} << 30;
  std::size_t cacheSize = std::size_t{256} << 20;

  std::chrono::milliseconds clientTimeout = std::chrono::seconds(10);
  std::chrono::milliseconds idleTimeout = std::chrono::seconds(60);
  std::chrono::milliseconds drainTimeout = std::chrono::seconds(30);
};

} // namespace lanewise::server
