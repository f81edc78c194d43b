#include "jit/compilation.hpp"
#include "jit/stopwatch.hpp"
#include "jit/target.hpp"
#include "runtime/artifact.hpp"
#include "runtime/json.hpp"
#include "runtime/log.hpp"
#include "runtime/module_state.hpp"
#include "runtime/option_table.hpp"
#include "runtime/source_file.hpp"
#include "runtime/unwrap.hpp"

namespace lanewise {
namespace {

/// Runs the front end and then `finish`, and returns the report.
Report build(std::string_view source, jit::Settings settings, const Options &options,
             llvm::function_ref<void(jit::Compilation &)> finish) {
  const jit::Stopwatch watch;
  applyOptions(options, settings);
  try {
    const auto compilation = unwrap(jit::Compilation::start(source, settings));
    finish(*compilation);
    Report report = std::move(compilation->report());
    report.timings.total = watch.elapsed();
    logCompiled(settings, report);
    return report;
  } catch (const Error &error) {
    logFailed(settings, error);
    throw;
  }
}

} // namespace

Artifact buildArtifact(std::string_view source, Format format, const jit::Settings &settings,
                       const Options &options) {
  Artifact artifact;
  artifact.report = build(source, settings, options, [&](jit::Compilation &compilation) {
    unwrap(compilation.optimize());
    artifact.kernels = compilation.kernels();
    artifact.features = jit::requiredFeatures(compilation.machine());
    if (format == Format::Ir) {
      llvm::raw_string_ostream(artifact.code) << compilation.module();
      return;
    }
    const auto type = format == Format::Assembly ? llvm::CodeGenFileType::AssemblyFile
                                                 : llvm::CodeGenFileType::ObjectFile;
    artifact.code = unwrap(compilation.generate(type))->getBuffer();
  });
  return artifact;
}

void checkHostRuns(const Artifact &artifact) {
  unwrap(jit::checkHostHas(artifact.report.cpu, artifact.features));
}

struct __attribute__((visibility("hidden"))) Engine::State {
  jit::Settings settings;
  jit::Session session;
};

std::string_view version() { return LANEWISE_VERSION; }

std::string hostCpu() { return jit::portableHostCpu(); }

Engine::Engine(const Options &options)
    : state_(std::make_shared<State>(State{{}, unwrap(jit::Session::create())})) {
  applyOptions(options, state_->settings);
}

Module Engine::compile(std::string_view source, const Options &options) const {
  auto module = std::make_shared<Module::State>();
  module->report = build(source, state_->settings, options, [&](jit::Compilation &compilation) {
    module->code = unwrap(state_->session.load(compilation));
    module->kernels = compilation.kernels();
  });
  return Module(std::move(module));
}

Emission Engine::emit(std::string_view source, Format format, const Options &options) const {
  Artifact artifact = buildArtifact(source, format, state_->settings, options);
  return {std::move(artifact.code), std::move(artifact.report)};
}

Module Engine::load(std::string_view object, std::string_view description) const {
  Artifact artifact = artifactFromJson(description);
  checkHostRuns(artifact);
  auto module = std::make_shared<Module::State>();
  module->code = unwrap(state_->session.load(llvm::MemoryBufferRef(object, "object")));
  module->kernels = std::move(artifact.kernels);
  module->report = std::move(artifact.report);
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

void Engine::registerAddress(std::string_view name, std::uintptr_t address) {
  if (name.empty() || address == 0)
    throw Error(ErrorCode::BadArguments,
                "cannot register a symbol without a name or an address; give both");
  state_->session.define(name, address);
}

} // namespace lanewise
