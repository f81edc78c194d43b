// lanewise-compiler: each of its workers compiles one module, and never runs it.
#include "jit/frontend/standard_headers.hpp"
#include "jit/settings.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/engine/option_table.hpp"
#include "runtime/sandbox/channel.hpp"
#include "runtime/sandbox/supervisor.hpp"
#include "runtime/worker/last_words.hpp"
#include "runtime/worker/parent.hpp"

#include <llvm/Support/ErrorHandling.h>

#include <malloc.h>

namespace lanewise::sandbox {
namespace {

/// Takes the compiler through its usual paths, so that its tables are built and its pages mapped.
void warmUp(const jit::Settings &settings) {
  constexpr std::string_view source =
      "#include <stddef.h>\n"
      "int warm(size_t n, float a, const float x[n], float y[n]) {\n"
      "  int count = 0;\n"
      "  for (size_t i = 0; i < n; i++) { y[i] += a * x[i]; count += x[i] > 0; }\n"
      "  return count;\n"
      "}\n";
  packArtifact(buildArtifact(source, settings, Format::Object));
}

void compile(jit::Settings settings) {
  const Message message = receive(hostSocket);
  if (message.tag != Tag::Job)
    return;
  CompileJob job;
  Reader reader(message.bytes);
  job.transfer(reader);
  try {
    Options options;
    for (std::size_t index = 0; index < job.options.size(); index += 2)
      options.set(job.options[index], job.options[index + 1]);
    applyOptions(options, settings);
    const auto format = static_cast<Format>(job.format);
    send(hostSocket, Tag::Answer, packArtifact(buildArtifact(job.source, settings, format)));
  } catch (const Error &error) {
    send(hostSocket, Tag::Refusal,
         errorToJson(error.what(), nameOf(error.code()), error.diagnostics()));
  }
}

} // namespace
} // namespace lanewise::sandbox

int main(int argc, char **argv) {
  using namespace lanewise;
  using namespace lanewise::sandbox;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> headers;
  jit::Settings settings;
  const auto prepare = [&] {
    llvm::install_fatal_error_handler(
        [](void *, const char *reason, bool) { giveUp(ErrorCode::CompilerCrashed, reason); });
    llvm::install_bad_alloc_error_handler(
        [](void *, const char *, bool) { giveUp(ErrorCode::OutOfMemory); });
    headers = jit::loadStandardHeaders();
    settings.files = headers.get();
    try {
      warmUp(settings);
    } catch (const Error &error) {
      giveUp(ErrorCode::SandboxError, error.what());
    }
  };
  return superviseWorkers(std::span(argv, argc), Forbidden::Fails, prepare,
                          [&](const Confinement &confinement) {
                            confinement.limitMemory(0);
                            compile(settings);
                          });
}
