// Requests and responses as the routes see them, free of Beast.
#pragma once

#include <lanewise/value.hpp>

#include <fmt/format.h>

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace lanewise::server {

/// A failure that only HTTP has. The rest are `lanewise::Error`.
struct HttpError : std::runtime_error {
  HttpError(unsigned status, const char *code, const std::string &message)
      : std::runtime_error(message), status(status), code(code) {}

  unsigned status;
  const char *code;
};

template <typename... Parts>
[[noreturn]] void badRequest(fmt::format_string<Parts...> format, Parts &&...parts) {
  throw HttpError(400, "bad_request", fmt::format(format, std::forward<Parts>(parts)...));
}

/// A request whose headers have arrived. The route reads the body, straight to where it belongs.
class Request {
public:
  virtual ~Request() = default;

  [[nodiscard]] virtual std::optional<std::string_view> header(std::string_view name) const = 0;
  /// Fills `buffer`, unless the body ends first, and returns the number of bytes. Throws if the
  /// client is slow or gone, or the body is past its limit.
  virtual std::size_t read(std::span<char> buffer) = 0;

  /// Whether the client has closed its connection. It does not wait.
  virtual bool isAbandoned() { return false; }

  /// Its address and port.
  std::string peer;
  std::string method;
  /// Without the query.
  std::string path;
  /// The body's length, unless it comes in chunks.
  std::optional<std::uint64_t> length;
};

struct Response {
  Response() = default;
  explicit Response(std::string body, const char *type = "application/json")
      : contentType(type), body(std::move(body)) {}

  unsigned status = 200;
  const char *contentType = "application/json";
  std::vector<std::pair<const char *, std::string>> headers;
  /// Counts the response against the server's memory until it has been sent.
  std::shared_ptr<void> lease;
  std::string body;
  /// Sent after `body`, with no copy.
  std::vector<Array> tensors;
};

class Handler {
public:
  virtual ~Handler() = default;

  virtual Response handle(Request &request) = 0;
  /// The answer to a client that got no further than its connection or its headers.
  virtual Response refuse(std::string_view peer, const HttpError &error) = 0;
};

} // namespace lanewise::server
