// Compiles and calls kernels that are not trusted.
//
//     lanewise::Sandbox sandbox;
//     lanewise::SandboxedModule module = sandbox.compile(source);
//     lanewise::CallResult call = module.call("sum", {{"x", lanewise::Array::view(x)}});
//
// Each compile and each call has a fresh process that can reach no file, socket or other process.
// Whatever goes wrong there is a `lanewise::Error` here. Both classes are handles: cheap to copy,
// and safe to share among threads.
#pragma once

#include <lanewise/benchmark.hpp> // IWYU pragma: export
#include <lanewise/lanewise.hpp>  // IWYU pragma: export

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>

namespace lanewise {

struct SandboxSettings {
  /// Wall time for one compile, and for one call.
  std::chrono::milliseconds compileTimeout = std::chrono::seconds(10);
  std::chrono::milliseconds runTimeout = std::chrono::seconds(10);
  /// Bytes that one compile may allocate, and that one call may besides its arrays.
  std::size_t compileMemory = std::size_t{1} << 30;
  std::size_t runMemory = std::size_t{256} << 20;
  /// Where `lanewise-compiler` and `lanewise-runner` are, if not where they were built or
  /// installed.
  std::filesystem::path workerFolder;
  /// The most threads that one call gets, whatever its option `threads` says.
  std::size_t maxThreads = 1;
  /// Lets a source include any file that this process can read, and so learn what is in it. Kernels
  /// still reach none.
  bool readsFiles = false;
};

/// Code that is loaded anew for each call. It may outlive its sandbox.
class LANEWISE_API SandboxedModule {
public:
  [[nodiscard]] const Report &report() const;
  /// Here and below, an empty name stands for the module's only kernel.
  [[nodiscard]] const Signature &signature(std::string_view name = {}) const;

  /// As `Module::call`, but the kernel works on copies, which overlap as the arrays do, and its
  /// static variables start fresh. The arrays that were given are updated only if it succeeds.
  CallResult call(std::string_view name, const Arguments &arguments) const;
  /// Times the kernel under each vectorizer. No array changes.
  [[nodiscard]] Benchmark bench(std::string_view name, const Arguments &arguments) const;

  /// Compiles the source again, to this format.
  [[nodiscard]] std::string code(Format format) const;

private:
  friend class Sandbox;
  struct State;

  explicit SandboxedModule(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// Its processes end with its last handle and module, or with this process.
class LANEWISE_API Sandbox {
public:
  /// Throws, with the cause, if this system cannot confine the workers.
  explicit Sandbox(const SandboxSettings &settings = {});

  /// As for `Engine`, but a source sees only the standard headers, and no symbol of the host.
  [[nodiscard]] SandboxedModule compile(std::string_view source, const Options &options = {}) const;
  [[nodiscard]] Emission emit(std::string_view source, Format format,
                              const Options &options = {}) const;

  /// Ends the compiles and calls that other threads have under way. Each throws `Interrupted`.
  void interrupt() const;

private:
  struct State;

  std::shared_ptr<State> state_;
};

} // namespace lanewise
