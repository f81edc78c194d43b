#include "jit/target.hpp"
#include "runtime/engine/engine_state.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/engine/log.hpp"
#include "runtime/engine/module_state.hpp"
#include "runtime/engine/option_table.hpp"
#include "runtime/engine/overlay.hpp"
#include "runtime/engine/source_file.hpp"
#include "support/failure.hpp"
#include "support/fork_delay.hpp"
#include "support/stopwatch.hpp"

namespace lanewise {
namespace {

auto betweenForks(const auto &work) {
  const ForkDelay delay = unwrap(ForkDelay::begin());
  return work();
}

/// Times and logs `work`, which returns the report of its compile.
void logged(const jit::Settings &settings, llvm::function_ref<Report &()> work) {
  const Stopwatch watch;
  try {
    Report &report = work();
    report.timings.total = watch.elapsed();
    logCompiled(settings, report);
  } catch (const Error &error) {
    logFailed(settings, error);
    throw;
  }
}

} // namespace

Engine::State::State(Options options)
    : options(std::move(options)),
      session(unwrap(betweenForks([] { return jit::Session::create(); }))) {}

Order Engine::State::orderFor(const Options &overrides) const {
  Order order{overlay(options, overrides), {}};
  applyOptions(order.options, order.settings);
  return order;
}

Artifact Engine::State::obtain(std::string_view source, Format format, const Order &order,
                               llvm::function_ref<Artifact(const jit::Settings &)> make) {
  if (order.settings.cache.place != jit::CachePlace::Nowhere)
    if (auto found = betweenForks([&] {
          return cache.find(cache::keyOf(source, order.options, format), order.settings.cache);
        })) {
      found->report.timings = {};
      found->report.timings.cached = true;
      return std::move(*found);
    }
  return renew(source, format, order, make);
}

Artifact Engine::State::renew(std::string_view source, Format format, const Order &order,
                              llvm::function_ref<Artifact(const jit::Settings &)> make) {
  if (order.settings.cache.place == jit::CachePlace::Nowhere)
    return make(order.settings);
  const auto disk = betweenForks([] { return llvm::makeIntrusiveRefCnt<cache::RecordingDisk>(); });
  jit::Settings settings = order.settings;
  settings.files = disk.get();
  Artifact artifact = make(settings);
  if (artifact.isRepeatable)
    betweenForks([&] {
      cache.keep(cache::keyOf(source, order.options, format), artifact, *disk, settings.cache);
    });
  return artifact;
}

std::shared_ptr<Module::State> Engine::State::load(Artifact artifact, const jit::Settings &settings,
                                                   std::span<const Module> imports,
                                                   std::unique_ptr<jit::LoadedCode> code) {
  if (!code) {
    const ForkDelay delay = unwrap(ForkDelay::begin());
    checkHostRuns(artifact);
    const Stopwatch watch;
    code = unwrap(
        sessionFor(settings).load(llvm::MemoryBufferRef(artifact.code, "object"),
                                  [&](llvm::StringRef name) { return addressOf(name, imports); }));
    artifact.report.timings.link = watch.elapsed();
  }
  auto module = std::make_shared<Module::State>();
  module->imports.assign(imports.begin(), imports.end());
  module->executors = executors;
  module->code = std::move(code);
  module->kernels = std::move(artifact.kernels);
  module->report = std::move(artifact.report);
  module->code->construct();
  return module;
}

std::uint64_t Engine::State::addressOf(llvm::StringRef name, std::span<const Module> imports) {
  for (const Module &module : imports)
    if (void *address = module.symbol(name))
      return reinterpret_cast<std::uintptr_t>(address);
  const std::scoped_lock lock(symbolsMutex);
  return symbols.lookup(name);
}

jit::Session Engine::State::sessionFor(const jit::Settings &settings) const {
  return settings.debugTool == jit::DebugTool::None
             ? session
             : unwrap(jit::Session::watchedBy(settings.debugTool));
}

std::string_view version() { return LANEWISE_VERSION; }

std::string hostCpu() { return betweenForks(jit::portableHostCpu); }

Engine::Engine(const Options &options) : state_(new State(options), deleteBetweenForks<State>) {}

Module Engine::compile(std::string_view source, const Options &options) const {
  return compile(source, options, {});
}

Module Engine::compile(std::string_view source, const Options &options,
                       std::span<const Module> imports) const {
  const Order order = state_->orderFor(options);
  std::unique_ptr<jit::LoadedCode> code;
  const auto make = [&](const jit::Settings &settings) {
    return buildArtifact(source, settings, [&](jit::Compilation &compilation) {
      std::string object;
      code = unwrap(state_->sessionFor(settings).load(
          compilation, [&](llvm::StringRef name) { return state_->addressOf(name, imports); },
          object));
      return object;
    });
  };
  std::shared_ptr<Module::State> module;
  logged(order.settings, [&]() -> Report & {
    Artifact artifact = state_->obtain(source, Format::Object, order, make);
    module = state_->load(std::move(artifact), order.settings, imports, std::move(code));
    return module->report;
  });
  return Module(std::move(module));
}

Emission Engine::emit(std::string_view source, Format format, const Options &options) const {
  const Order order = state_->orderFor(options);
  Artifact artifact;
  logged(order.settings, [&]() -> Report & {
    artifact = state_->obtain(source, format, order, [&](const jit::Settings &settings) {
      return buildArtifact(source, settings, format);
    });
    return artifact.report;
  });
  return {std::move(artifact.code), std::move(artifact.report)};
}

Module Engine::load(std::string_view object, std::string_view description) const {
  Artifact artifact = artifactFromJson(description);
  artifact.code = object;
  auto module = state_->load(std::move(artifact), state_->orderFor({}).settings, {});
  for (const jit::Kernel &kernel : module->kernels)
    if (!module->code->find(kernel.symbol))
      throw Error(ErrorCode::LoadError, "the object has no kernel '" + kernel.signature.name +
                                            "'; give the description that belongs to it");
  return Module(std::move(module));
}

Module Engine::compileFile(const std::filesystem::path &path, const Options &options) const {
  const std::string source = readSource(path);
  return compile(source, namedAfter(path, options));
}

Emission Engine::emitFile(const std::filesystem::path &path, Format format,
                          const Options &options) const {
  const std::string source = readSource(path);
  return emit(source, format, namedAfter(path, options));
}

void Engine::setExecutor(Executor executor) {
  if (!executor)
    throw Error(ErrorCode::BadArguments, "the executor is empty; give a function");
  const ForkDelay delay = unwrap(ForkDelay::begin());
  const std::scoped_lock lock(state_->symbolsMutex);
  state_->symbols["GOMP_parallel"] = reinterpret_cast<std::uintptr_t>(
      state_->executors->emplace_back(std::move(executor)).address());
}

void Engine::registerAddress(std::string_view name, std::uintptr_t address) {
  if (name.empty() || address == 0)
    throw Error(ErrorCode::BadArguments,
                "cannot register a symbol without a name or an address; give both");
  const ForkDelay delay = unwrap(ForkDelay::begin());
  const std::scoped_lock lock(state_->symbolsMutex);
  state_->symbols[name] = address;
}

} // namespace lanewise
