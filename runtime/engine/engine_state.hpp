#pragma once

#include "jit/link/session.hpp"
#include "runtime/cache/cache.hpp"
#include "runtime/cache/flights.hpp"
#include "runtime/cache/preambles.hpp"
#include "runtime/engine/executor_entry.hpp"
#include "runtime/engine/surroundings.hpp"

#include <lanewise/lanewise.hpp>

#include <list>
#include <mutex>

namespace lanewise {

/// One compile's options, on top of its engine's.
struct Order {
  Options options;
  jit::Settings settings;
};

struct __attribute__((visibility("hidden"))) Engine::State : std::enable_shared_from_this<State> {
  explicit State(Options options);

  [[nodiscard]] Order orderFor(const Options &overrides) const;
  using Maker = llvm::function_ref<Artifact(const jit::Settings &)>;
  using Disk = llvm::IntrusiveRefCntPtr<cache::RecordingDisk>;

  /// Takes the artifact from the cache, from another thread or else from `make`, and keeps it.
  Artifact obtain(std::string_view source, Format format, const Order &order, Maker make);
  /// Keeps in the cache what `make` returns, whatever was there.
  Artifact renew(std::string_view source, Format format, const Order &order, Maker make);
  std::optional<Artifact> recall(const std::string &key, const Order &order);
  void keep(const std::string &key, const Artifact &artifact, const cache::RecordingDisk &disk,
            const jit::CacheSettings &settings);
  /// Calls `make` with settings that read through `disk`, and have a preamble if one is to be had.
  Artifact build(std::string_view source, const Order &order, const Disk &disk, Maker make);

  /// A module's way into memory.
  struct Loading {
    Surroundings surroundings;
    /// Set by a compile that links as it goes.
    std::unique_ptr<jit::LoadedCode> code = nullptr;
  };
  std::string link(jit::Compilation &compilation, const jit::Settings &settings, Loading &loading);
  /// Links the artifact's object, unless that is done, and runs its constructors.
  std::shared_ptr<Module::State> load(Artifact artifact, const jit::Settings &settings,
                                      Loading loading);
  std::shared_ptr<Module::State> load(Artifact artifact, const jit::Settings &settings);
  std::shared_ptr<Module::State> loadTiered(std::string_view source, const Order &order,
                                            Loading loading);
  /// Zero if only the C library may have the symbol.
  std::uint64_t addressOf(llvm::StringRef name, const Surroundings &surroundings);
  [[nodiscard]] jit::Session sessionFor(const jit::Settings &settings) const;

  const Options options;
  const jit::Session session;
  cache::Cache cache;
  cache::Preambles preambles;
  cache::Flights flights;
  std::mutex symbolsMutex;
  llvm::StringMap<std::uint64_t> symbols;
  /// All that were ever set. Modules share them, since they may outlive the engine.
  const std::shared_ptr<std::list<ExecutorEntry>> executors =
      std::make_shared<std::list<ExecutorEntry>>();
};

} // namespace lanewise
