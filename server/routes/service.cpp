#include "server/routes/service.hpp"

#include "runtime/engine/json_forms.hpp"
#include "server/assets.hpp"
#include "server/http/access.hpp"
#include "server/http/connection.hpp"
#include "server/http/url.hpp"
#include "server/routes/inference_routes.hpp"
#include "server/routes/kernel_routes.hpp"
#include "support/stopwatch.hpp"

#include <llvm/ADT/StringExtras.h>
#include <spdlog/logger.h>

namespace lanewise::server {
namespace {

using llvm::StringRef;

unsigned statusOf(ErrorCode code) {
  switch (code) {
  case ErrorCode::BadOption:
  case ErrorCode::BadArguments:
  case ErrorCode::WrongSignature:
    return 400;
  case ErrorCode::UnknownFunction:
  case ErrorCode::UnknownKernel:
    return 404;
  case ErrorCode::TooLarge:
    return 413;
  case ErrorCode::CompileError:
  case ErrorCode::LoadError:
  case ErrorCode::KernelThrew:
  case ErrorCode::KernelCrashed:
  case ErrorCode::CompilerCrashed:
  case ErrorCode::OutOfMemory:
  case ErrorCode::ForbiddenCall:
    return 422;
  case ErrorCode::Interrupted:
    return 499; // As nginx logs a client that has gone.
  case ErrorCode::Busy:
    return 503;
  case ErrorCode::Timeout:
    return 504;
  case ErrorCode::FileError:
  case ErrorCode::InternalError:
  case ErrorCode::SandboxError:
  case ErrorCode::RemoteError:
    break;
  }
  return 500;
}

Response failure(unsigned status, std::string_view code, std::string_view message,
                 std::span<const Diagnostic> diagnostics = {}) {
  Response response(errorToJson(message, code, diagnostics));
  response.status = status;
  if (status == 401)
    response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (status == 503)
    response.headers.emplace_back("Retry-After", "1");
  return response;
}

std::string percentDecoded(StringRef text) {
  std::string decoded;
  for (std::size_t index = 0; index < text.size(); ++index) {
    std::uint8_t byte = text[index];
    if (byte == '%' && index + 2 < text.size() &&
        llvm::tryGetHexFromNibbles(text[index + 1], text[index + 2], byte))
      index += 2;
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

/// What `path` has in place of the pattern's placeholder, if it matches.
std::optional<std::string> match(StringRef pattern, StringRef path) {
  const StringRef prefix = pattern.take_until(llvm::isUpper);
  if (prefix.size() == pattern.size())
    return path == pattern ? std::optional<std::string>("") : std::nullopt;
  const StringRef suffix = pattern.substr(pattern.find('/', prefix.size()));
  if (!path.consume_front(prefix) || !path.consume_back(suffix) || path.empty() ||
      path.contains('/'))
    return std::nullopt;
  return percentDecoded(path);
}

Response asset(std::string_view name) {
  const Asset *found = findAsset(name);
  if (!found)
    throw HttpError(404, "not_found", fmt::format("there is no file '{:.200}'; see GET /", name));
  Response response(std::string(found->bytes), found->type);
  response.headers.emplace_back(
      "Content-Security-Policy",
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
      "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
  response.headers.emplace_back("Cache-Control", "no-cache");
  return response;
}

auto affirm(const char *state) {
  return [state](const Context &) { return Response(writeJson({{state, true}})); };
}

auto code(Format format) {
  return [format](const Context &context) { return getCode(context, format); };
}

} // namespace

Service::Service(const Config &config, const Listener &listener, spdlog::logger &log)
    : listener_(listener), listensOnLoopback_(listener.isLoopback()), log_(log),
      backend_(config, log) {
  const auto getMetrics = [this](const Context &) {
    return Response(metricsText(), "text/plain; version=0.0.4; charset=utf-8");
  };
  routes_ = {
      {"POST", "/v1/run", postRun},
      {"POST", "/v1/bench", postBench},
      {"POST", "/v1/kernels", postKernel},
      {"GET", "/v1/kernels/ID", getKernel},
      {"GET", "/v1/kernels/ID/ir", code(Format::Ir)},
      {"GET", "/v1/kernels/ID/asm", code(Format::Assembly)},
      {"GET", "/v1/kernels/ID/object", code(Format::Object)},
      {"POST", "/v2/models/MODEL/infer", postInfer},
      {"GET", "/v2/models/MODEL", getModel},
      {"GET", "/v2/models/MODEL/ready", getModelReady},
      {"GET", "/v2", getServerMetadata},
      {"GET", "/metrics", getMetrics},
      {"GET", "/v2/health/live", affirm("live"), /*isPublic=*/true},
      {"GET", "/v2/health/ready", affirm("ready"), /*isPublic=*/true},
      {"GET", "/openapi.json", [](const Context &) { return asset("openapi.json"); },
       /*isPublic=*/true},
      {"GET", "/assets/NAME", [](const Context &context) { return asset(context.subject); },
       /*isPublic=*/true},
      {"GET", "/", [](const Context &) { return asset("index.html"); }, /*isPublic=*/true},
  };
}

Response Service::dispatch(Request &request, const Route *route, std::string subject,
                           std::string_view &client) {
  const Config &config = backend_.config;
  checkNotPublished(request, config);
  checkHostAndOrigin(request, config, listensOnLoopback_);
  if (!route || !route->isPublic)
    client = checkToken(request, config);
  if (!route)
    throw HttpError(404, "not_found",
                    fmt::format("there is no route '{:.200}'; see GET /openapi.json",
                                withoutPasswords(request.path)));
  if ((request.method == "HEAD" ? "GET" : request.method) != route->method)
    throw HttpError(
        405, "method_not_allowed",
        fmt::format("{} does not take that method; use {}", route->path, route->method));
  checkBodySize(request.length.value_or(0), config);
  if (request.header("Content-Encoding").value_or("identity") != "identity")
    throw HttpError(415, "bad_request", "a compressed body is not supported; send it as it is");

  const auto lease = std::make_shared<MemoryLease>(backend_.memory, config.maxMemory);
  // No name has a space.
  Guest guest{client.empty() ? " " + request.peer.substr(0, request.peer.rfind(':'))
                             : std::string(client),
              client, [&] { return request.isAbandoned(); }};
  Response response =
      route->answer({backend_, request, *lease, std::move(subject), std::move(guest)});
  response.lease = lease;
  return response;
}

Response Service::handle(Request &request) {
  const Stopwatch watch;
  const Route *route = nullptr;
  std::optional<std::string> subject;
  for (auto each = routes_.begin(); !route && each != routes_.end(); ++each) {
    subject = match(each->path, request.path);
    route = subject ? &*each : nullptr;
  }

  Response response;
  std::string_view code;
  std::string_view client;
  try {
    response = dispatch(request, route, subject.value_or(""), client);
  } catch (const HttpError &error) {
    response = failure(error.status, code = error.code, error.what());
  } catch (const BadJson &error) {
    response = failure(400, code = "bad_request", error.what());
  } catch (const Error &error) {
    code = nameOf(error.code());
    response = failure(statusOf(error.code()), code, error.what(), error.diagnostics());
  } catch (const std::bad_alloc &) {
    response = failure(503, code = "busy", "the server is out of memory; try again soon");
  } catch (const std::exception &error) {
    response =
        failure(500, code = "internal_error",
                fmt::format("{}; this is a fault in Lanewise: please report it", error.what()));
  }
  if (route && response.status == 405)
    response.headers.emplace_back("Allow", route->method == "GET" ? "GET, HEAD" : route->method);

  const std::chrono::duration<double> time = watch.elapsed();
  metrics_.record(route ? route->path : "none", response.status, code, time, client);
  // Only the server's own faults are logged in words: other messages quote the client's source.
  const bool isOwnFault = response.status == 500;
  log_.log(isOwnFault ? spdlog::level::err : spdlog::level::info,
           "{}{}{} {:.16} {} {} {} {:.2f} ms{}", client, client.empty() ? "" : "@", request.peer,
           request.method, writeJson(withoutPasswords(request.path).substr(0, 200)),
           response.status, code.empty() ? "ok" : code, 1000 * time.count(),
           isOwnFault ? " " + response.body.substr(0, 500) : "");
  return response;
}

Response Service::refuse(std::string_view peer, const HttpError &error) {
  metrics_.record("none", error.status, error.code, {});
  log_.info("{} - - {} {}", peer, error.status, error.code);
  return failure(error.status, error.code, error.what());
}

std::string Service::metricsText() const {
  const Catalog &catalog = backend_.catalog;
  const Catalog::Statistics cache = catalog.statistics();
  std::string text = metrics_.text();
  const auto add = [&](std::string_view name, std::size_t value, std::string_view help) {
    text += formatMetric(name, help, value);
  };
  add("compiles_total", cache.compiles, "Compiles started.");
  add("cache_hits_total", cache.hits, "Modules found in the cache, or being compiled already.");
  add("cache_bytes", cache.bytes, "Memory in the cache.");
  add("connections", listener_.connections(), "Open connections.");
  add("request_bytes", backend_.memory, "Memory that requests hold.");
  for (const auto &[jobs, gate] :
       {std::pair("compiles", &catalog.gate()), {"runs", &backend_.runs}}) {
    add(fmt::format("{}_active", jobs), gate->total().active, "Jobs under way.");
    add(fmt::format("{}_queued", jobs), gate->total().queued, "Jobs that wait for a worker.");
    std::map<std::string_view, double> active;
    std::map<std::string_view, double> queued;
    std::map<std::string_view, double> seconds;
    for (const auto &[client, load] : gate->byName())
      std::tie(active[client], queued[client], seconds[client]) =
          std::tuple(load.active, load.queued, load.seconds);
    text += formatByClient(fmt::format("client_{}_active", jobs), "Jobs under way.", active);
    text += formatByClient(fmt::format("client_{}_queued", jobs), "Jobs that wait.", queued);
    text +=
        formatByClient(fmt::format("client_{}_seconds_total", jobs), "Time in workers.", seconds);
  }
  if (const RedisStore *store = catalog.store()) {
    add("store_hits_total", cache.storeHits, "Objects found in the store.");
    add("store_up", store->isUp(), "Whether the store is connected and takes writes.");
  }
  return text;
}

} // namespace lanewise::server
