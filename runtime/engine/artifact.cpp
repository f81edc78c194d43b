#include "runtime/engine/artifact.hpp"

#include "jit/compilation.hpp"
#include "jit/target.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/values/constants.hpp"
#include "support/failure.hpp"
#include "support/fork_delay.hpp"
#include "support/stopwatch.hpp"

namespace lanewise {

namespace {

Artifact complete(jit::Compilation &compilation, const Stopwatch &watch,
                  const std::function<std::string(jit::Compilation &)> &finish) {
  Artifact artifact;
  artifact.isRepeatable = !compilation.readsClock() && !compilation.assemblyReadsFiles();
  artifact.code = finish(compilation);
  artifact.kernels = std::move(compilation.kernels());
  artifact.features = jit::requiredFeatures(compilation.machine());
  artifact.optionalImports = std::move(compilation.optionalImports());
  artifact.report = std::move(compilation.report());
  artifact.report.timings.total = watch.elapsed();
  return artifact;
}

std::string emitAs(Format format, jit::Compilation &compilation) {
  unwrap(compilation.optimize());
  if (format == Format::Ir)
    return compilation.exportIr();
  const auto type = format == Format::Assembly ? llvm::CodeGenFileType::AssemblyFile
                                               : llvm::CodeGenFileType::ObjectFile;
  return unwrap(compilation.generate(type))->getBuffer().str();
}

} // namespace

Artifact buildArtifact(std::string_view source, const jit::Settings &settings,
                       const std::function<std::string(jit::Compilation &)> &finish) {
  const ForkDelay delay = unwrap(ForkDelay::begin());
  const Stopwatch watch;
  const auto compilation = unwrap(jit::Compilation::start(source, settings));
  bindConstants(compilation->kernels(), settings.constants);
  return complete(*compilation, watch, finish);
}

Artifact buildArtifact(std::string_view source, const jit::Settings &settings, Format format) {
  return buildArtifact(source, settings, std::bind_front(emitAs, format));
}

Artifact buildArtifact(jit::Sequel sequel) {
  const ForkDelay delay = unwrap(ForkDelay::begin());
  const Stopwatch watch;
  const bool standsAlone = !sequel.sharesState;
  Artifact artifact = complete(*unwrap(jit::Compilation::resume(std::move(sequel))), watch,
                               std::bind_front(emitAs, Format::Object));
  artifact.isRepeatable &= standsAlone;
  return artifact;
}

void checkHostRuns(const Artifact &artifact) {
  const ForkDelay delay = unwrap(ForkDelay::begin());
  unwrap(jit::checkHostHas(artifact.report.cpu, artifact.features));
}

std::string packArtifact(const Artifact &artifact) {
  return artifactToJson(artifact) + '\n' + artifact.code;
}

Artifact unpackArtifact(std::string_view bytes) {
  const std::size_t end = bytes.find('\n');
  Artifact artifact = artifactFromJson(bytes.substr(0, end));
  artifact.code = bytes.substr(end + 1);
  return artifact;
}

} // namespace lanewise
