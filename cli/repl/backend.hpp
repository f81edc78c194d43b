// Where the REPL's code is compiled and run: in a sandbox here, or on a server.
#pragma once

#include "cli/commands.hpp"

#include <lanewise/client.hpp>
#include <lanewise/sandbox.hpp>

#include <variant>

namespace lanewise::cli::repl {

/// From now on, Ctrl-C makes the work that is under way throw `Interrupted`, and ends nothing else.
void catchInterrupts();

class Compiled {
public:
  [[nodiscard]] const Report &report() const;
  [[nodiscard]] const Signature &signature(std::string_view name) const;
  /// The arrays must be owned by their handles: after an interrupt, the call may go on for a while.
  [[nodiscard]] CallResult call(const std::string &name, const Arguments &arguments) const;
  [[nodiscard]] Benchmark bench(const std::string &name, const Arguments &arguments) const;
  [[nodiscard]] std::string code(Format format) const;

private:
  friend class Backend;
  using Place = std::variant<Sandbox, Client>;
  using Code = std::variant<SandboxedModule, RemoteModule>;

  Compiled(Place place, Code code) : place_(std::move(place)), code_(std::move(code)) {}

  Place place_;
  Code code_;
};

class Backend {
public:
  explicit Backend(const Request &request);

  [[nodiscard]] Compiled compile(const std::string &source, const Options &options) const;

private:
  Compiled::Place place_;
};

} // namespace lanewise::cli::repl
