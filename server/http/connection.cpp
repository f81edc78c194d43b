// Beast parses. It is slow to compile, so no other file includes it.
#include "server/http/connection.hpp"

#include "runtime/sandbox/channel.hpp"
#include "server/http/paced_socket.hpp"
#include "support/quantity.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <fmt/chrono.h>
#include <llvm/ADT/StringRef.h>

#include <poll.h>

namespace lanewise::server {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;

constexpr std::size_t maxHeaderBytes = std::size_t{16} << 10;
constexpr std::size_t readBytes = std::size_t{64} << 10;

constexpr std::string_view answerStart = "HTTP/1.1 ";

class Exchange final : public Request {
public:
  Exchange(PacedSocket &socket, beast::flat_buffer &input, const Config &config)
      : socket_(socket), input_(input), config_(config) {
    parser_.header_limit(maxHeaderBytes);
    parser_.body_limit(std::numeric_limits<std::uint64_t>::max());
  }

  /// Returns false if the client left without another request.
  bool readHead() {
    if (input_.size() == 0 && !fill())
      return false;
    while (!parser_.is_header_done())
      parse();
    const auto &head = parser_.get();
    method = std::string(head.method_string());
    // A proxy in front must not be able to see one request where this sees two.
    if (head.count(http::field::transfer_encoding) != (parser_.chunked() ? 1 : 0) ||
        (parser_.chunked() && !beast::iequals(head[http::field::transfer_encoding], "chunked")))
      badRequest("the Transfer-Encoding is not supported; use chunked, or a Content-Length");
    if (head.count(http::field::host) > 1 || (head.version() >= 11 && !header("Host")))
      badRequest("a request needs exactly one Host header; send one");
    readTarget();
    if (!parser_.chunked())
      length = parser_.content_length().value_or(0);
    owesContinue_ =
        head.version() >= 11 && beast::iequals(head[http::field::expect], "100-continue");
    return true;
  }

  [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const override {
    const auto field = parser_.get().find(name);
    return field == parser_.get().end() ? std::nullopt
                                        : std::optional<std::string_view>(field->value());
  }

  std::size_t read(std::span<char> buffer) override {
    try {
      if (std::exchange(owesContinue_, false) && !isRead())
        socket_.send({"HTTP/1.1 100 Continue\r\n\r\n"});
      std::size_t filled = 0;
      while (filled < buffer.size() && !isRead()) {
        const std::size_t size =
            length ? readPlain(buffer.subspan(filled)) : readChunks(buffer.subspan(filled));
        filled += size;
        taken_ += size;
        socket_.credit(size);
        checkBodySize(taken_, config_);
      }
      return filled;
    } catch (const PacedSocket::TooSlow &) {
      throw tooSlow();
    }
  }

  /// A client that has only ended its output still wants the answer, and looks the same until it is
  /// sent something. So the start of the answer goes ahead: a closed socket resets the connection.
  bool isAbandoned() override {
    if (!hasBegunAnswer && socket_.hasEndedInput())
      hasBegunAnswer = socket_.send({answerStart});
    return socket_.isBroken();
  }

  bool hasBegunAnswer = false;

  /// Whether the next byte of input starts another request. Skips a body that is here already.
  bool finish() {
    if (length && !owesContinue_ && *length - taken_ <= input_.size()) {
      input_.consume(*length - taken_);
      taken_ = *length;
    }
    return isRead();
  }

  [[nodiscard]] bool keepsAlive() const { return parser_.keep_alive(); }

  [[nodiscard]] HttpError tooSlow() const {
    return {408, "timeout",
            fmt::format("the request came too slowly for the timeout of {} (--client-timeout); "
                        "send it without pauses",
                        formatSeconds(config_.clientTimeout))};
  }

private:
  [[nodiscard]] bool isRead() const { return length ? taken_ == *length : parser_.is_done(); }

  /// A target is a path, or a whole URL, whose host then takes the place of the Host header.
  void readTarget() {
    const std::string whole(parser_.get().target());
    llvm::StringRef target = llvm::StringRef(whole).split('?').first;
    if (target.consume_front_insensitive("http://") ||
        target.consume_front_insensitive("https://")) {
      const llvm::StringRef host = target.split('/').first;
      if (host.empty() || host.contains('@'))
        badRequest("the request's URL has a user or lacks a host; send only its path");
      parser_.get().set(http::field::host, host.str());
      target = target.size() == host.size() ? "/" : target.drop_front(host.size());
    }
    if (!target.starts_with('/'))
      badRequest("the request's target is not a path or an http URL; send one such as /v1/run");
    path = target;
  }

  [[noreturn]] static void cutShort() {
    badRequest("the connection ended in the middle of the request; send all of it");
  }

  bool fill() {
    const auto room = input_.prepare(readBytes);
    const std::size_t size = socket_.receive({static_cast<char *>(room.data()), room.size()});
    input_.commit(size);
    return size != 0;
  }

  void parse() {
    beast::error_code problem = http::error::need_more;
    if (input_.size() != 0)
      input_.consume(parser_.put(input_.data(), problem));
    if (problem == http::error::header_limit ||
        (problem == http::error::need_more && input_.size() > maxHeaderBytes))
      throw HttpError(431, "too_large",
                      fmt::format("the headers are larger than the limit of {}; send fewer",
                                  formatBytes(maxHeaderBytes)));
    if (problem == http::error::need_more) {
      if (!fill())
        cutShort();
    } else if (problem && problem != http::error::need_buffer) {
      badRequest("the request is not valid HTTP ({}); use HTTP/1.1, without TLS",
                 problem.message());
    }
  }

  /// Bypasses the parser, which would only copy.
  std::size_t readPlain(std::span<char> buffer) {
    buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), *length - taken_));
    if (input_.size() == 0) {
      const std::size_t size = socket_.receive(buffer);
      if (size == 0)
        cutShort();
      return size;
    }
    const std::size_t size = std::min(buffer.size(), input_.size());
    std::memcpy(buffer.data(), input_.data().data(), size);
    input_.consume(size);
    return size;
  }

  std::size_t readChunks(std::span<char> buffer) {
    auto &body = parser_.get().body();
    body.data = buffer.data();
    body.size = buffer.size();
    parse();
    return buffer.size() - body.size;
  }

  PacedSocket &socket_;
  beast::flat_buffer &input_;
  const Config &config_;
  http::request_parser<http::buffer_body> parser_;
  std::uint64_t taken_ = 0;
  bool owesContinue_ = false;
};

bool respond(PacedSocket &socket, const Response &response, bool keepAlive,
             const Exchange &exchange) {
  const std::string head = headOf(response, keepAlive);
  std::vector<std::string_view> parts{head, response.body};
  for (const Array &tensor : response.tensors)
    parts.emplace_back(reinterpret_cast<const char *>(tensor.bytes().data()),
                       tensor.bytes().size());
  parts.resize(exchange.method != "HEAD" ? parts.size() : 1);
  parts.front().remove_prefix(exchange.hasBegunAnswer ? answerStart.size() : 0);
  socket.restorePatience();
  return socket.send(std::move(parts));
}

} // namespace

void checkBodySize(std::uint64_t size, const Config &config) {
  if (size > config.maxBody)
    throw HttpError(413, "too_large",
                    fmt::format("the body is larger than the limit of {} (--max-body); send less "
                                "in each request",
                                formatBytes(config.maxBody)));
}

std::string headOf(const Response &response, bool keepAlive) {
  std::size_t length = response.body.size();
  for (const Array &tensor : response.tensors)
    length += tensor.bytes().size();
  std::string head = fmt::format(
      "HTTP/1.1 {} {}\r\nDate: {:%a, %d %b %Y %T} GMT\r\nContent-Type: {}\r\nContent-Length: {}\r\n"
      "X-Content-Type-Options: nosniff\r\nConnection: {}\r\n",
      response.status,
      std::string_view(http::obsolete_reason(http::int_to_status(response.status))),
      fmt::gmtime(std::time(nullptr)), response.contentType, length,
      keepAlive ? "keep-alive" : "close");
  for (const auto &[name, value] : response.headers)
    head += fmt::format("{}: {}\r\n", name, value);
  return head + "\r\n";
}

void serveConnection(int socket, const std::string &peer, int draining, const Config &config,
                     Handler &handler, Occupancy &occupancy) try {
  PacedSocket paced(socket, config.clientTimeout);
  beast::flat_buffer input;
  for (auto wait = config.clientTimeout; input.size() != 0 || paced.awaitInput(wait, draining);
       wait = config.idleTimeout) {
    paced.restorePatience();
    Exchange exchange(paced, input, config);
    exchange.peer = peer;
    Response response;
    bool inStep = false;
    try {
      if (!exchange.readHead() || !occupancy.begin())
        return;
      response = handler.handle(exchange);
      inStep = exchange.finish();
    } catch (const HttpError &error) {
      response = handler.refuse(peer, error);
    } catch (const PacedSocket::TooSlow &) {
      response = handler.refuse(peer, exchange.tooSlow());
    }
    const bool keepAlive = inStep && exchange.keepsAlive() && !sandbox::await(draining, POLLIN, {});
    if (!respond(paced, std::exchange(response, {}), keepAlive, exchange))
      return;
    if (keepAlive) {
      occupancy.end();
      continue;
    }
    if (!inStep || input.size() != 0)
      paced.linger();
    return;
  }
} catch (const PacedSocket::TooSlow &) { // NOLINT(bugprone-empty-catch): there is no one to tell.
}

} // namespace lanewise::server
