#pragma once

#include "jit/link/session.hpp"
#include "runtime/cache/cache.hpp"

#include <lanewise/lanewise.hpp>

#include "runtime/engine/executor_entry.hpp"
#include <list>
#include <mutex>

namespace lanewise {

/// One compile's options, on top of its engine's.
struct Order {
  Options options;
  jit::Settings settings;
};

struct __attribute__((visibility("hidden"))) Engine::State {
  explicit State(Options options);

  [[nodiscard]] Order orderFor(const Options &overrides) const;
  /// Takes the artifact from the cache, or else from `make`, and keeps it there.
  Artifact obtain(std::string_view source, Format format, const Order &order,
                  llvm::function_ref<Artifact(const jit::Settings &)> make);
  /// Keeps in the cache what `make` returns, whatever was there.
  Artifact renew(std::string_view source, Format format, const Order &order,
                 llvm::function_ref<Artifact(const jit::Settings &)> make);
  /// The module is loaded from the artifact, unless `code` is given.
  std::shared_ptr<Module::State> load(Artifact artifact, const jit::Settings &settings,
                                      std::span<const Module> imports,
                                      std::unique_ptr<jit::LoadedCode> code = nullptr);
  /// Zero if neither an import nor the host has the symbol.
  std::uint64_t addressOf(llvm::StringRef name, std::span<const Module> imports);
  [[nodiscard]] jit::Session sessionFor(const jit::Settings &settings) const;

  const Options options;
  const jit::Session session;
  cache::Cache cache;
  std::mutex symbolsMutex;
  llvm::StringMap<std::uint64_t> symbols;
  /// All that were ever set. Modules share them, since they may outlive the engine.
  const std::shared_ptr<std::list<ExecutorEntry>> executors =
      std::make_shared<std::list<ExecutorEntry>>();
};

} // namespace lanewise
