// The client of `lanewise serve`. Link `Lanewise::client`.
//
//     lanewise::Client client("http://127.0.0.1:8750");
//     lanewise::RemoteModule module = client.compile(source);
//     lanewise::CallResult call = module.call("sum", {{"x", lanewise::Array::view(x)}});
//
// Failures throw `lanewise::Error`, with the server's code and diagnostics. Both classes are
// handles: cheap to copy, and safe to share among threads.
#pragma once

#include <lanewise/benchmark.hpp> // IWYU pragma: export
#include <lanewise/lanewise.hpp>  // IWYU pragma: export

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace lanewise {

struct ClientSettings {
  /// The bearer token, if the server has one.
  std::string token;
  /// For https, the certificates to trust in place of the system's.
  std::filesystem::path caFile;
  /// For one request, with its answer.
  std::chrono::milliseconds timeout = std::chrono::minutes(5);
};

/// A module on a server. If the server forgets it, the source is sent again.
class LANEWISE_API RemoteModule {
public:
  /// The same on every server.
  [[nodiscard]] const std::string &id() const;
  [[nodiscard]] const Report &report() const;
  /// Here and below, an empty name stands for the module's only kernel.
  [[nodiscard]] const Signature &signature(std::string_view name = {}) const;

  /// As `Module::call`, in the server's sandbox. The arrays that were given are updated only if it
  /// succeeds.
  CallResult call(std::string_view name, const Arguments &arguments) const;
  /// Times the kernel on the server. No array changes.
  [[nodiscard]] Benchmark bench(std::string_view name, const Arguments &arguments) const;

  [[nodiscard]] std::string code(Format format) const;

private:
  friend class Client;
  struct State;

  explicit RemoteModule(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

class LANEWISE_API Client {
public:
  /// `url` starts with http:// or https://. Connections are made when needed, and kept.
  explicit Client(std::string_view url, const ClientSettings &settings = {});

  /// Compiles on the server, where `cpu=native` means the server's CPU.
  [[nodiscard]] RemoteModule compile(std::string_view source, const Options &options = {}) const;
  /// A module that was compiled before, by any client.
  [[nodiscard]] RemoteModule find(std::string_view id) const;

  /// Compiles on the server for this computer's CPU, and loads the object into `engine`. The code
  /// runs in this process, so both the source and the server must be trusted.
  [[nodiscard]] Module load(const Engine &engine, std::string_view source,
                            const Options &options = {}) const;

private:
  struct State;

  std::shared_ptr<State> state_;
};

} // namespace lanewise
