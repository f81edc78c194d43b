// lanewise-compiler: each of its workers compiles one module, and never runs it.
#include "jit/frontend/preamble.hpp"
#include "jit/frontend/standard_headers.hpp"
#include "jit/settings.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/engine/option_table.hpp"
#include "runtime/sandbox/channel.hpp"
#include "runtime/sandbox/supervisor.hpp"
#include "runtime/worker/host_files.hpp"
#include "runtime/worker/last_words.hpp"
#include "runtime/worker/parent.hpp"
#include "support/failure.hpp"

#include <llvm/Support/ErrorHandling.h>

#include <malloc.h>
#include <sys/mman.h>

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

std::string answerTo(const CompileJob &job, const jit::Settings &settings) {
  if (job.format != CompileJob::precompile)
    return packArtifact(buildArtifact(job.source, settings, static_cast<Format>(job.format)));
  const jit::Precompiled headers = unwrap(jit::precompile(job.source, settings));
  Writer writer;
  writer(headers.names, std::string_view(headers.bytes));
  return std::move(writer.bytes);
}

void compile(jit::Settings settings) {
  const Message message = receive(hostSocket);
  if (message.tag != Tag::Job)
    return;
  CompileJob job;
  Reader reader(message.bytes);
  job.transfer(reader);
  const auto files = job.readsFiles ? withHostFiles(settings.files) : settings.files;
  settings.files = files.get();
  if (message.file) {
    void *start = mmap(nullptr, job.preambleBytes, PROT_READ, MAP_PRIVATE, message.file.get(), 0);
    if (start != MAP_FAILED)
      settings.preamble = {static_cast<const char *>(start), job.preambleBytes};
  }
  try {
    Options options;
    for (std::size_t index = 0; index < job.options.size(); index += 2)
      options.set(job.options[index], job.options[index + 1]);
    applyOptions(options, settings);
    send(hostSocket, Tag::Answer, answerTo(job, settings));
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
