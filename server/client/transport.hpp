// Requests to one server, through libcurl.
#pragma once

#include "support/per_process.hpp"

#include <lanewise/client.hpp>

#include <mutex>
#include <optional>
#include <vector>

namespace lanewise::server {

/// A body, which is JSON up to `jsonLength` and binary tensors after it.
struct Body {
  std::string bytes;
  std::optional<std::size_t> jsonLength;
};

/// Threads may share it. Any answer but a success is thrown as an `Error`.
class Transport {
public:
  Transport(std::string_view url, ClientSettings settings);

  Body get(const std::string &path) { return exchange(path, nullptr); }
  Body post(const std::string &path, const Body &body) { return exchange(path, &body); }

private:
  using Handle = std::unique_ptr<void, void (*)(void *)>;

  struct Connections {
    std::mutex mutex;
    /// Each keeps its connection open.
    std::vector<Handle> idle;
  };

  Body exchange(const std::string &path, const Body *body);
  Handle takeHandle();

  /// It may hold a password, so messages have `shownUrl_`.
  std::string url_;
  std::string shownUrl_;
  bool isLoopback_ = false;
  ClientSettings settings_;
  PerProcess<Connections> connections_;
};

/// `text` as one segment of a path.
std::string percentEncoded(std::string_view text);

} // namespace lanewise::server
