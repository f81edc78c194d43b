// Takes a request to its route, and turns whatever happens there into an answer and a line of the
// log.
#pragma once

#include "server/http/listener.hpp"
#include "server/routes/context.hpp"
#include "server/routes/metrics.hpp"

namespace lanewise::server {

class Service final : public Handler {
public:
  /// Throws if the sandbox cannot be set up.
  Service(const Config &config, const Listener &listener, spdlog::logger &log);

  Response handle(Request &request) override;
  Response refuse(std::string_view peer, const HttpError &error) override;

private:
  struct Route {
    std::string_view method;
    /// It may have one placeholder, in capitals, for a segment.
    std::string_view path;
    std::function<Response(const Context &)> answer;
    /// Whether it needs no token. Such a route tells nothing about any kernel.
    bool isPublic = false;
  };

  /// `client` gets the name of the request's token.
  Response dispatch(Request &request, const Route *route, std::string subject,
                    std::string_view &client);
  [[nodiscard]] std::string metricsText() const;

  const Listener &listener_;
  const bool listensOnLoopback_;
  spdlog::logger &log_;
  Backend backend_;
  RequestMetrics metrics_;
  std::vector<Route> routes_;
};

} // namespace lanewise::server
