#include "runtime/sandbox/supervisor.hpp"

#include "jit/settings.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/sandbox/post_mortem.hpp"
#include "runtime/trial/repeater.hpp"
#include "runtime/values/binding.hpp"
#include "support/quantity.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/BuildID.h>
#include <llvm/Object/ObjectFile.h>

#include <dlfcn.h>
#include <link.h>
#include <sys/socket.h>

namespace lanewise::sandbox {
namespace {

namespace fs = std::filesystem;

constexpr const char *compilerProgram = "lanewise-compiler";
constexpr const char *runnerProgram = "lanewise-runner";

/// The folder of the library or program that holds this code.
fs::path ownFolder() {
  Dl_info info;
  link_map *holder = nullptr;
  dladdr1(compilerProgram, &info, reinterpret_cast<void **>(&holder), RTLD_DL_LINKMAP);
  std::error_code ignored;
  return fs::canonical(*holder->l_name ? holder->l_name : "/proc/self/exe", ignored).parent_path();
}

/// The workers are beside the code in a build tree, and in libexec once installed.
fs::path workerFolder() {
  const fs::path folder = ownFolder();
  std::error_code ignored;
  return fs::exists(folder / runnerProgram, ignored) ? folder
                                                     : folder.parent_path() / "libexec/lanewise";
}

SandboxSettings completed(SandboxSettings settings) {
  using namespace std::chrono_literals;
  constexpr std::size_t mostMemory = std::size_t{1} << 46;
  const auto isSound = [](std::chrono::milliseconds time) {
    return time > 0s && time <= 24h * 365;
  };
  if (!isSound(settings.compileTimeout) || !isSound(settings.runTimeout))
    throw Error(ErrorCode::BadOption,
                "a sandbox's timeout is out of range; give one from a millisecond to a year");
  settings.compileMemory = std::min(settings.compileMemory, mostMemory);
  settings.runMemory = std::min(settings.runMemory, mostMemory);
  settings.workerFolder =
      settings.workerFolder.empty() ? workerFolder() : fs::absolute(settings.workerFolder);
  return settings;
}

std::string buildIdOf(const fs::path &program) {
  const auto file =
      llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(program.string()));
  return file ? llvm::toHex(llvm::object::getBuildID(file->getBinary())) : "";
}

std::string bytesOf(auto &job) {
  Writer writer;
  job.transfer(writer);
  return std::move(writer.bytes);
}

} // namespace

Supervisor::Workers::Workers(const SandboxSettings &settings)
    : compilers(settings.workerFolder / compilerProgram, settings.compileTimeout,
                settings.compileMemory, /*spares=*/1),
      runners(settings.workerFolder / runnerProgram, settings.runTimeout, settings.runMemory,
              /*spares=*/2, std::clamp<std::size_t>(settings.maxThreads, 1, 256)) {}

Supervisor::Supervisor(SandboxSettings settings) : settings_(completed(std::move(settings))) {
  workers(); // Now, with the timeouts that were asked for.
  // The trial tests the system, and must not fail because it is busy and the timeouts are short.
  const SandboxSettings wanted = settings_;
  settings_.compileTimeout = settings_.runTimeout = std::chrono::seconds(30);
  const Artifact trial = compile("void trial(void) {}", Format::Object, {});
  call(trial, {trial.kernels.front(), {}, SharedArrays()});
  settings_ = wanted;
  identity_ =
      fmt::format("{} {} {} {}", version(), buildIdOf(settings_.workerFolder / compilerProgram),
                  trial.report.cpu, fmt::join(trial.features, ","));
}

Message Supervisor::exchange(WorkerPool &pool, std::string_view job, int file,
                             std::chrono::milliseconds timeout, std::size_t limit,
                             std::string &printed) {
  const Worker worker = pool.take();
  Workers &own = workers();
  const auto release = [&] {
    const std::scoped_lock lock(own.mutex);
    return own.busy.erase(&worker);
  };
  const llvm::scope_exit releaseAtExit(release);
  {
    const std::scoped_lock lock(own.mutex);
    own.busy.insert(&worker);
  }
  const Deadline deadline = Deadline::clock::now() + timeout;
  // If this fails, the next message says why.
  send(worker.socket(), Tag::Job, job, file, deadline);
  Message message = receive(worker.socket(), limit, deadline);
  for (; message.tag == Tag::Printed; message = receive(worker.socket(), limit, deadline))
    printed.append(message.bytes, 0, maxPrintedBytes - printed.size());
  if (!release())
    throw Error(ErrorCode::Interrupted,
                "it was interrupted, and nothing has changed; try it again");
  return message;
}

void Supervisor::interrupt() {
  const std::scoped_lock lock(workers().mutex);
  for (const Worker *worker : std::exchange(workers().busy, {}))
    shutdown(worker->socket(), SHUT_RDWR);
}

Artifact Supervisor::compile(std::string_view source, Format format, const Options &options) {
  if (source.size() > jit::maxSourceBytes)
    throw Error(ErrorCode::TooLarge,
                fmt::format("the source is larger than the limit of {}; split it, or pass its data "
                            "as arguments",
                            formatBytes(jit::maxSourceBytes)));
  CompileJob job{source, {}, static_cast<std::uint8_t>(format)};
  for (const auto &[name, value] : options.settings()) {
    if (name == "include")
      throw Error(ErrorCode::BadOption, "a sandboxed compiler reads no folder; leave out include, "
                                        "and put the header's text in the source");
    job.options.insert(job.options.end(), {name, value});
  }
  std::string printed;
  const Message answer = exchange(workers().compilers, bytesOf(job), -1, settings_.compileTimeout,
                                  maxArtifactBytes, printed);
  if (answer.tag != Tag::Answer)
    throw explainCompile(answer, settings_);
  return unpackArtifact(answer.bytes);
}

std::string Supervisor::run(RunJob job, const SharedCall &call, std::size_t answerSize,
                            std::string &printed) {
  checkCConvention(call.kernel);
  const Signature &signature = call.kernel.signature;
  job.symbol = call.kernel.symbol;
  job.call = NativeCall(signature, slotsOf(signature, call.values));
  std::vector<NamedPages> arrays;
  for (const auto [position, parameter] : llvm::enumerate(signature.parameters)) {
    const auto *array = std::get_if<Array>(&call.values[position]);
    if (!array || !array->bytes().data())
      continue;
    const auto [pages, address] = call.arrays.placeOf(*array);
    job.call.slots[position] = {address};
    auto shared = std::ranges::find(arrays, pages.address,
                                    [](const NamedPages &each) { return each.pages.address; });
    if (shared == arrays.end())
      shared = arrays.insert(shared, {"", pages});
    shared->name += fmt::format("{}'{}'", shared->name.empty() ? "" : " or ", parameter.name);
    shared->pages.writable |= isOutput(parameter);
  }
  for (const NamedPages &each : arrays)
    job.mappings.push_back(each.pages);
  Message answer = exchange(workers().runners, bytesOf(job), call.arrays.file(),
                            settings_.runTimeout, maxPrintedBytes, printed);
  if (answer.tag != Tag::Answer || answer.bytes.size() != answerSize)
    throw explainRun(answer, settings_, arrays);
  return std::move(answer.bytes);
}

CallResult Supervisor::call(const Artifact &object, const SharedCall &call) {
  checkHostRuns(object);
  RunJob job;
  job.objects = {object.code};
  std::string printed;
  NativeCall::Outcome outcome{};
  Reader(run(std::move(job), call, sizeof outcome, printed))(outcome);
  CallResult result = resultOf(call.kernel.signature, call.values, outcome.result);
  result.time = outcome.time;
  result.printed = std::move(printed);
  return result;
}

Benchmark Supervisor::measure(std::span<const Artifact *const> builds, const Artifact &repeater,
                              const SharedCall &call) {
  RunJob job;
  for (const Artifact *build : builds) {
    checkHostRuns(*build);
    job.objects.emplace_back(build->code);
  }
  job.repeater = repeater.code;
  job.timingBudget = std::min<std::chrono::nanoseconds>(timingBudget, settings_.runTimeout / 4);
  std::string printed;
  const std::string answer = run(std::move(job), call, builds.size() * sizeof(CallTime), printed);
  Reader reader(answer);
  Benchmark benchmark{call.kernel.signature.name, builds.front()->report.cpu, {}};
  for (auto [build, vectorizer] : llvm::zip_equal(builds, benchmarkedVectorizers)) {
    benchmark.builds.push_back({std::string(vectorizer), build->report.timings.total, {}});
    reader(benchmark.builds.back().callTime);
  }
  return benchmark;
}

} // namespace lanewise::sandbox
