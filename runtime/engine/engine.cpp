#include "jit/target.hpp"
#include "runtime/engine/engine_state.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/engine/log.hpp"
#include "runtime/engine/module_state.hpp"
#include "runtime/engine/source_file.hpp"
#include "support/failure.hpp"
#include "support/fork_delay.hpp"
#include "support/stopwatch.hpp"

namespace lanewise {
namespace {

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

std::string_view version() { return LANEWISE_VERSION; }

std::string hostCpu() {
  const ForkDelay delay = unwrap(ForkDelay::begin());
  return jit::portableHostCpu();
}

Engine::Engine(const Options &options) : state_(new State(options), deleteBetweenForks<State>) {}

Module Engine::compile(std::string_view source, const Options &options) const {
  return compile(source, options, {});
}

Module Engine::compile(std::string_view source, const Options &options,
                       std::span<const Module> imports) const {
  const Order order = state_->orderFor(options);
  std::shared_ptr<Module::State> module;
  logged(order.settings, [&]() -> Report & {
    State::Loading loading{{order.settings, imports, state_->executors}};
    if (order.settings.isTiered) {
      module = state_->loadTiered(source, order, std::move(loading));
      return module->report;
    }
    Artifact artifact =
        state_->obtain(source, Format::Object, order, [&](const jit::Settings &settings) {
          return buildArtifact(source, settings, [&](jit::Compilation &compilation) {
            return state_->link(compilation, settings, loading);
          });
        });
    module = state_->load(std::move(artifact), order.settings, std::move(loading));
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
  auto module = state_->load(std::move(artifact), state_->orderFor({}).settings);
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
