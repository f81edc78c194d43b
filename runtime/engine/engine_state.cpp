#include "runtime/engine/engine_state.hpp"

#include "runtime/engine/kernel_exception.hpp"
#include "runtime/engine/option_table.hpp"
#include "runtime/engine/overlay.hpp"
#include "runtime/engine/upgrade.hpp"
#include "support/failure.hpp"
#include "support/fork_delay.hpp"
#include "support/stopwatch.hpp"

namespace lanewise {
namespace {

bool precompile(const std::string &includes, const Options &options, cache::Preamble &preamble) {
  jit::Settings settings;
  applyOptions(options, settings);
  settings.files = preamble.disk.get();
  if (llvm::errorToBool(jit::precompile(includes, settings).moveInto(preamble.headers)))
    return false;
  preamble.size = preamble.headers.bytes.size();
  return true;
}

/// Tiered code ends as full code does, so the two share an entry.
std::string keyOf(std::string_view source, const Order &order, Format format) {
  return cache::keyOf(source,
                      order.settings.isTiered ? overlay(order.options, {{"effort", "full"}})
                                              : order.options,
                      format);
}

jit::Session newSession() {
  const ForkDelay delay = unwrap(ForkDelay::begin());
  return unwrap(jit::Session::create());
}

} // namespace

Engine::State::State(Options options) : options(std::move(options)), session(newSession()) {}

Order Engine::State::orderFor(const Options &overrides) const {
  Order order{overlay(options, overrides), {}};
  applyOptions(order.options, order.settings);
  return order;
}

std::optional<Artifact> Engine::State::recall(const std::string &key, const Order &order) {
  if (order.settings.cache.place == jit::CachePlace::Nowhere)
    return std::nullopt;
  std::optional<Artifact> found = cache.find(key, order.settings.cache);
  if (found)
    found->report.timings = {.cached = true};
  return found;
}

void Engine::State::keep(const std::string &key, const Artifact &artifact,
                         const cache::RecordingDisk &disk, const jit::CacheSettings &settings) {
  if (settings.place == jit::CachePlace::Nowhere || !artifact.isRepeatable)
    return;
  const ForkDelay delay = unwrap(ForkDelay::begin());
  cache.keep(key, artifact, disk, settings);
}

Artifact Engine::State::build(std::string_view source, const Order &order, const Disk &disk,
                              Maker make) {
  const cache::Preambles::Entry preamble = [&] {
    const ForkDelay delay = unwrap(ForkDelay::begin());
    return preambles.find(source, order.options, precompile);
  }();
  jit::Settings settings = order.settings;
  settings.files = disk.get();
  if (preamble) {
    settings.preamble = preamble->headers.bytes;
    disk->buildOn(preamble->disk);
  }
  return make(settings);
}

Artifact Engine::State::obtain(std::string_view source, Format format, const Order &order,
                               Maker make) {
  const ForkDelay delay = unwrap(ForkDelay::begin());
  const std::string key = keyOf(source, order, format);
  if (std::optional<Artifact> found = recall(key, order))
    return std::move(*found);
  const Disk disk = llvm::makeIntrusiveRefCnt<cache::RecordingDisk>();
  return flights.share(key, disk, [&] {
    Artifact artifact = build(source, order, disk, make);
    keep(key, artifact, *disk, order.settings.cache);
    return artifact;
  });
}

Artifact Engine::State::renew(std::string_view source, Format format, const Order &order,
                              Maker make) {
  // `make` runs kernels, so no fork must wait for it.
  const auto [key, disk] = [&] {
    const ForkDelay delay = unwrap(ForkDelay::begin());
    return std::pair(keyOf(source, order, format),
                     llvm::makeIntrusiveRefCnt<cache::RecordingDisk>());
  }();
  Artifact artifact = build(source, order, disk, make);
  keep(key, artifact, *disk, order.settings.cache);
  return artifact;
}

std::string Engine::State::link(jit::Compilation &compilation, const jit::Settings &settings,
                                Loading &loading) {
  std::string object;
  loading.code = unwrap(sessionFor(settings).load(
      compilation, [&](llvm::StringRef name) { return addressOf(name, loading.surroundings); },
      object));
  return object;
}

std::shared_ptr<Module::State> Engine::State::load(Artifact artifact, const jit::Settings &settings,
                                                   Loading loading) {
  std::shared_ptr<Module::State> module;
  {
    const ForkDelay delay = unwrap(ForkDelay::begin());
    if (!loading.code) {
      checkHostRuns(artifact);
      const Stopwatch watch;
      loading.code = unwrap(sessionFor(settings).load(
          llvm::MemoryBufferRef(artifact.code, "object"),
          [&](llvm::StringRef name) { return addressOf(name, loading.surroundings); }));
      artifact.report.timings.link = watch.elapsed();
    }
    module = std::make_shared<Module::State>(std::move(loading.surroundings),
                                             std::move(loading.code), std::move(artifact));
  }
  catchingKernels([&] { module->code->construct(); });
  return module;
}

std::shared_ptr<Module::State> Engine::State::load(Artifact artifact,
                                                   const jit::Settings &settings) {
  return load(std::move(artifact), settings, {{settings, {}, executors}});
}

std::shared_ptr<Module::State> Engine::State::loadTiered(std::string_view source,
                                                         const Order &order, Loading loading) {
  std::optional<Artifact> artifact;
  std::optional<jit::Sequel> sequel;
  std::optional<Upgrade::Means> means;
  {
    const ForkDelay delay = unwrap(ForkDelay::begin());
    const std::string key = keyOf(source, order, Format::Object);
    artifact = recall(key, order);
    if (!artifact) {
      const Disk disk = llvm::makeIntrusiveRefCnt<cache::RecordingDisk>();
      artifact = build(source, order, disk, [&](const jit::Settings &settings) {
        return buildArtifact(source, settings, [&](jit::Compilation &compilation) {
          sequel = compilation.splitTiers();
          return link(compilation, settings, loading);
        });
      });
      const auto keepFull = [engine = weak_from_this(), key, disk,
                             place = order.settings.cache](const Artifact &full) {
        if (const std::shared_ptr<State> self = engine.lock())
          self->keep(key, full, *disk, place);
      };
      if (!sequel)
        keepFull(*artifact);
      const std::scoped_lock lock(symbolsMutex);
      means.emplace(Upgrade::Means{sessionFor(order.settings), symbols, keepFull});
    }
  }
  auto module = load(std::move(*artifact), order.settings, std::move(loading));
  if (sequel)
    Upgrade::begin(*module, std::move(*sequel), std::move(*means));
  return module;
}

std::uint64_t Engine::State::addressOf(llvm::StringRef name, const Surroundings &surroundings) {
  std::unique_lock lock(symbolsMutex);
  const std::uint64_t registered = symbols.lookup(name);
  lock.unlock();
  return surroundings.addressOf(name, registered);
}

jit::Session Engine::State::sessionFor(const jit::Settings &settings) const {
  return settings.debugTool == jit::DebugTool::None
             ? session
             : unwrap(jit::Session::watchedBy(settings.debugTool));
}

} // namespace lanewise
