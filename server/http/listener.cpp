#include "server/http/listener.hpp"

#include "server/http/connection.hpp"
#include "support/descriptor.hpp"

#include <lanewise/error.hpp>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <spdlog/logger.h>

#include <atomic>
#include <charconv>
#include <deque>
#include <list>
#include <map>
#include <sys/eventfd.h>

namespace lanewise::server {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using Tcp = asio::ip::tcp;
using Problem = boost::system::error_code;

Tcp::endpoint parseEndpoint(const std::string &text) {
  const std::size_t colon = text.rfind(':');
  std::string host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']'))
    host = host.substr(1, host.size() - 2);
  Problem problem;
  const auto address = asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, problem);
  std::uint16_t port = 0;
  const char *end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + (colon + 1), end, port);
  if (problem || colon == std::string::npos || parsed.ec != std::errc() || parsed.ptr != end)
    throw Error(ErrorCode::BadOption,
                fmt::format("'{}' is not an address to listen on; write an IP address and a port, "
                            "such as 127.0.0.1:8750 or [::1]:8750",
                            text));
  return {address, port};
}

std::string format(const Tcp::endpoint &endpoint) {
  const std::string host = endpoint.address().to_string();
  return fmt::format("{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host,
                     endpoint.port());
}

} // namespace

class Listener::State {
public:
  State(const Config &config, spdlog::logger &log) : config_(config), log_(log) {
    const Tcp::endpoint endpoint = parseEndpoint(config.listen);
    if (!endpoint.address().is_loopback() && config.tokens.empty())
      throw Error(ErrorCode::BadOption,
                  fmt::format("other computers could reach {}, so it needs a token; name a file "
                              "with one in --token-file, or set LANEWISE_TOKEN",
                              config.listen));
    try {
      acceptor = Tcp::acceptor(context_, endpoint);
    } catch (const boost::system::system_error &error) {
      throw std::runtime_error(fmt::format("cannot listen on {}: {}; choose another with --listen",
                                           config.listen, error.code().message()));
    }
  }

  void run(Handler &handler) {
    handler_ = &handler;
    signals_.async_wait([this](Problem, int) { drain(); });
    accept();
    context_.run();
  }

private:
  /// Only the listener's thread closes the socket, since it may shut it down at any time.
  struct Connection {
    Descriptor socket;
    Occupancy occupancy;
    std::thread thread;
    bool isLeaving = false;
  };

  void accept() {
    acceptor.async_accept(peer_, [this](Problem problem, Tcp::socket socket) {
      if (!problem)
        admit(std::move(socket));
      if (!acceptor.is_open())
        return;
      if (!problem) {
        accept();
        return;
      }
      // Out of descriptors, most likely. Trying again at once would only spin.
      log_.warn("cannot accept a connection: {}", problem.message());
      pause_.expires_after(100ms);
      pause_.async_wait([this](Problem) { accept(); });
    });
  }

  void admit(Tcp::socket accepted) {
    Problem ignored;
    std::ignore = accepted.set_option(Tcp::no_delay(true), ignored);
    Descriptor socket(accepted.release(ignored));
    if (open_.size() - leaving_ >= config_.maxConnections && !closeIdlest()) {
      turnAway(std::move(socket));
      return;
    }
    const auto connection = open_.emplace(open_.end());
    connection->socket = std::move(socket);
    try {
      connection->thread = std::thread([this, connection, peer = format(peer_)] {
        try {
          serveConnection(connection->socket.get(), peer, draining_.get(), config_, *handler_,
                          connection->occupancy);
        } catch (const std::exception &error) {
          log_.error("{} dropped: {}", peer, error.what());
        }
        asio::post(context_, [this, connection] { retire(connection); });
      });
    } catch (const std::system_error &) {
      turnAway(std::move(connection->socket));
      open_.erase(connection);
    }
    connections = open_.size() - leaving_;
  }

  /// Makes room by closing the connection that has waited longest for a request, if any waits.
  bool closeIdlest() {
    std::multimap<Occupancy::Clock::time_point, Connection *> idle;
    for (Connection &each : open_)
      if (const auto since = each.occupancy.idleSince();
          !each.isLeaving && since != Occupancy::busy)
        idle.emplace(since, &each);
    for (const auto &[since, each] : idle)
      // One with input has a request that its thread has yet to read.
      if (char next = 0; recv(each->socket.get(), &next, 1, MSG_PEEK | MSG_DONTWAIT) <= 0 &&
                         each->occupancy.giveUp(since)) {
        shutdown(each->socket.get(), SHUT_RDWR);
        each->isLeaving = true;
        ++leaving_;
        return true;
      }
    return false;
  }

  void retire(std::list<Connection>::iterator connection) {
    connection->thread.join();
    leaving_ -= connection->isLeaving;
    open_.erase(connection);
    connections = open_.size() - leaving_;
    stopIfDrained();
  }

  void turnAway(Descriptor socket) {
    const Response response =
        handler_->refuse(format(peer_), {503, "busy",
                                         fmt::format("the server is at its limit of {} connections "
                                                     "(--max-connections); try again soon",
                                                     config_.maxConnections)});
    const std::string text = headOf(response, /*keepAlive=*/false) + response.body;
    send(socket.get(), text.data(), text.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    shutdown(socket.get(), SHUT_WR);
    // To close now would reset the connection when the request arrives, and lose the answer.
    constexpr std::size_t mostKept = 64;
    if (turnedAway_.size() == mostKept)
      turnedAway_.pop_front();
    turnedAway_.push_back(std::move(socket));
    sweep_.expires_after(1s);
    sweep_.async_wait([this](Problem cancelled) {
      if (!cancelled)
        turnedAway_.clear();
    });
  }

  void drain() {
    log_.info("draining; {} connections are open", open_.size());
    // Clients in the system's queue believe that they are connected.
    Problem empty;
    std::ignore = acceptor.non_blocking(true, empty);
    for (std::size_t count = 0; !empty && count < config_.maxConnections; ++count)
      if (Tcp::socket socket(context_); !acceptor.accept(socket, peer_, empty))
        admit(std::move(socket));
    std::ignore = acceptor.close(empty);
    eventfd_write(draining_.get(), 1);

    const auto abandon = [this](auto...) {
      log_.warn("stopped with {} connections open", open_.size());
      log_.flush();
      std::_Exit(EXIT_FAILURE);
    };
    signals_.async_wait(abandon);
    deadline_.expires_after(config_.drainTimeout);
    deadline_.async_wait(abandon);
    stopIfDrained();
  }

  void stopIfDrained() {
    if (!acceptor.is_open() && open_.empty())
      context_.stop();
  }

  const Config &config_;
  spdlog::logger &log_;
  Handler *handler_ = nullptr;
  asio::io_context context_;
  asio::signal_set signals_{context_, SIGTERM, SIGINT};
  asio::steady_timer pause_{context_};
  asio::steady_timer sweep_{context_};
  asio::steady_timer deadline_{context_};
  Tcp::endpoint peer_;
  Descriptor draining_{eventfd(0, EFD_CLOEXEC)};
  std::list<Connection> open_;
  std::size_t leaving_ = 0;
  std::deque<Descriptor> turnedAway_;

public:
  Tcp::acceptor acceptor{context_};
  std::atomic<std::size_t> connections = 0;
};

Listener::Listener(const Config &config, spdlog::logger &log)
    : state_(std::make_unique<State>(config, log)) {}

Listener::~Listener() = default;

bool Listener::isLoopback() const {
  return state_->acceptor.local_endpoint().address().is_loopback();
}

std::string Listener::url() const { return "http://" + format(state_->acceptor.local_endpoint()); }

std::size_t Listener::connections() const { return state_->connections; }

void Listener::run(Handler &handler) { state_->run(handler); }

} // namespace lanewise::server
