#include "cli/server_flags.hpp"

#include "support/number_syntax.hpp"
#include "support/quantity.hpp"
#include "support/rejection.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise::cli {
namespace {

using llvm::StringRef;
using Milliseconds = std::chrono::milliseconds;

ServerFlag bytes(const char *name, std::size_t &value, std::string_view help) {
  return {name, "BYTES", fmt::format("{} [{}]", help, formatBytes(value)),
          [name, &value](const std::string &text) { value = parseBytes(name, text); }};
}

ServerFlag seconds(const char *name, Milliseconds &value, std::string_view help) {
  return {name, "SECONDS", fmt::format("{} [{}]", help, formatSeconds(value)),
          [name, &value](const std::string &text) { value = parseSeconds(name, text); }};
}

ServerFlag count(const char *name, std::size_t &value, std::size_t least, std::size_t most,
                 std::string_view help) {
  return {name, "N", fmt::format("{} [{}]", help, value), [=, &value](const std::string &text) {
            if (StringRef(text).getAsInteger(10, value) || value < least || value > most)
              rejectOption(name, text,
                           fmt::format("give a whole number from {} to {}", least, most));
          }};
}

} // namespace

std::vector<ServerFlag> serverFlags(server::Config &config) {
  constexpr std::size_t many = 1'000'000;
  SandboxSettings &sandbox = config.sandbox;
  return {
      {"--listen", "ADDRESS:PORT",
       fmt::format("Where to listen; port 0 picks one [{}]", config.listen),
       [&](const std::string &text) { config.listen = text; }},
      {"--allow-host", "NAME", "Also answer to this Host, as behind a proxy; repeatable",
       [&](const std::string &text) { config.allowedHosts.push_back(text); }},
      {"--store", "URL", "Share modules through redis://HOST:PORT [$LANEWISE_STORE]",
       [&](const std::string &text) { config.store = text; }},
      seconds("--store-ttl", config.storeTtl, "How long the store keeps an unused module"),
      {"--log-level", "info|warn|off", "info has a line for each request [info]",
       [&](const std::string &text) {
         if (!llvm::is_contained({"info", "warn", "off"}, StringRef(text)))
           rejectOption("--log-level", text, "use one of: info, warn, off");
         config.logLevel = text;
       }},
      count("--workers", config.workers, 1, many, "Compiles at once, and runs at once"),
      count("--max-threads", sandbox.maxThreads, 1, 256, "Threads for one run"),
      count("--max-queue", config.maxQueue, 0, many, "Compiles, and runs, that may wait"),
      count("--max-connections", config.maxConnections, 1, many, "Open connections"),
      count("--max-depth", config.maxDepth, 1, 1000, "Nesting of JSON"),
      bytes("--max-source", config.maxSource, "A source"),
      bytes("--max-body", config.maxBody, "A request's body"),
      bytes("--max-output", config.maxOutput, "An answer's outputs"),
      bytes("--max-memory", config.maxMemory, "Memory that all requests hold"),
      bytes("--cache-size", config.cacheSize, "Memory for compiled modules"),
      bytes("--compile-memory", sandbox.compileMemory, "Memory for one compile"),
      bytes("--run-memory", sandbox.runMemory, "Memory for one run, besides its arrays"),
      seconds("--compile-timeout", sandbox.compileTimeout, "Time for one compile"),
      seconds("--run-timeout", sandbox.runTimeout, "Time for one run"),
      seconds("--client-timeout", config.clientTimeout, "How long to wait for a slow client"),
      seconds("--idle-timeout", config.idleTimeout, "How long to keep an unused connection"),
      seconds("--drain-timeout", config.drainTimeout, "How long requests get after SIGTERM"),
  };
}

} // namespace lanewise::cli
