#include "runtime/sandbox/supervisor.hpp"

#include "jit/settings.hpp"
#include "runtime/engine/json_forms.hpp"
#include "runtime/engine/surroundings.hpp"
#include "runtime/sandbox/post_mortem.hpp"
#include "runtime/trial/repeater.hpp"
#include "runtime/values/binding.hpp"
#include "support/file_size_signal.hpp"
#include "support/quantity.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/BuildID.h>
#include <llvm/Object/ObjectFile.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <sys/mman.h>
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

std::string answerFor(const std::string &path, llvm::vfs::FileSystem &files) {
  HostFile file;
  const llvm::ErrorOr<llvm::vfs::Status> status = files.status(path);
  if (!status)
    return bytesOf(file = {.problem = status.getError().value(), .bytes = {}});
  file = {0,
          status->isDirectory(),
          status->getUniqueID().getDevice(),
          status->getUniqueID().getFile(),
          {}};
  if (file.isFolder)
    return bytesOf(file);
  // A pipe could hold up the host past any deadline.
  if (!status->isRegularFile() || status->getSize() > jit::maxSourceBytes) {
    file.problem = status->isRegularFile() ? EFBIG : EINVAL;
    return bytesOf(file);
  }
  const auto buffer = files.getBufferForFile(path);
  file.problem = buffer.getError().value();
  if (buffer)
    file.bytes = (*buffer)->getBuffer();
  return bytesOf(file);
}

/// A file that no worker can change, or none if the system's limits do not allow it.
Descriptor sealedFile(std::string_view bytes) {
  Descriptor file(memfd_create("lanewise-headers", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  const NoFileSizeSignal quiet;
  if (!file || std::cmp_not_equal(write(file.get(), bytes.data(), bytes.size()), bytes.size()) ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
    return {};
  return file;
}

} // namespace

Error abandoned() {
  return {ErrorCode::Interrupted, "the client has gone; send the request again"};
}

void checkOptions(const Options &options, bool readsFiles) {
  for (const auto &[name, value] : options.settings()) {
    if (!readsFiles &&
        llvm::is_contained({"include", "system-include", "force-include", "extra-source"}, name))
      throw Error(ErrorCode::BadOption,
                  fmt::format("a sandboxed compiler reads no folder and no file; leave out {}, and "
                              "put the text in the source",
                              name));
    if (name == "library" && !isBuiltInLibrary(value))
      throw Error(ErrorCode::BadOption, "a sandboxed kernel can use no library of the host; leave "
                                        "out library, and put the code in the source");
  }
}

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

Message Supervisor::exchange(WorkerPool &pool, Errand &errand) {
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
  const Deadline deadline = Deadline::clock::now() + errand.timeout;
  // If this fails, the next message says why.
  send(worker.socket(), Tag::Job, errand.job, errand.file, deadline);
  Message message;
  for (Deadline check = Deadline::clock::now() + abandonmentCheck;;) {
    // By the clock, since a kernel may print all the time.
    while (errand.isAbandoned && check < deadline &&
           (!await(worker.socket(), POLLIN, check) || Deadline::clock::now() >= check)) {
      if (errand.isAbandoned())
        throw abandoned();
      check = Deadline::clock::now() + abandonmentCheck;
    }
    message = receive(worker.socket(), errand.limit, deadline);
    if (message.tag == Tag::Printed)
      errand.printed.append(message.bytes, 0, maxPrintedBytes - errand.printed.size());
    else if (message.tag == Tag::File && errand.files)
      send(worker.socket(), Tag::Answer, answerFor(message.bytes, *errand.files), -1, deadline);
    else
      break;
  }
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

std::string Supervisor::askCompiler(CompileJob job, const Options &options, int file,
                                    llvm::vfs::FileSystem &files, const IsAbandoned &isAbandoned) {
  for (const auto &[name, value] : options.settings())
    job.options.insert(job.options.end(), {name, value});
  job.readsFiles = settings_.readsFiles;
  Errand errand{bytesOf(job),
                file,
                settings_.compileTimeout,
                maxArtifactBytes,
                settings_.readsFiles ? &files : nullptr,
                isAbandoned,
                {}};
  Message answer = exchange(workers().compilers, errand);
  if (answer.tag != Tag::Answer)
    throw explainCompile(answer, settings_);
  return std::move(answer.bytes);
}

bool Supervisor::precompile(const IsAbandoned &isAbandoned, const std::string &includes,
                            const Options &options, cache::Preamble &preamble) try {
  const std::string answer =
      askCompiler({includes, {}, CompileJob::precompile}, options, -1, *preamble.disk, isAbandoned);
  std::string_view bytes;
  Reader reader(answer);
  reader(preamble.headers.names, bytes);
  preamble.file = sealedFile(bytes);
  preamble.size = bytes.size();
  return static_cast<bool>(preamble.file);
} catch (const std::out_of_range &) {
  return false;
} catch (const Error &error) {
  if (error.code() == ErrorCode::Interrupted || error.code() == ErrorCode::Timeout)
    throw;
  return false;
}

Artifact Supervisor::compile(std::string_view source, Format format, const Options &options,
                             const IsAbandoned &isAbandoned) {
  if (source.size() > jit::maxSourceBytes)
    throw Error(ErrorCode::TooLarge,
                fmt::format("the source is larger than the limit of {}; split it, or pass its data "
                            "as arguments",
                            formatBytes(jit::maxSourceBytes)));
  checkOptions(options, settings_.readsFiles);
  const cache::Preambles::Entry preamble = workers().preambles.find(
      source, options, std::bind_front(&Supervisor::precompile, this, std::cref(isAbandoned)));
  const CompileJob job{
      source, {}, static_cast<std::uint8_t>(format), 0, preamble ? preamble->size : 0};
  return unpackArtifact(askCompiler(job, options, preamble ? preamble->file.get() : -1,
                                    *llvm::vfs::getRealFileSystem(), isAbandoned));
}

std::string Supervisor::run(RunJob job, std::span<const Artifact *const> builds,
                            const SharedCall &call, std::size_t answerSize, std::string &printed) {
  for (const Artifact *build : builds) {
    checkHostRuns(*build);
    job.objects.emplace_back(build->code);
    for (const std::string &name : build->optionalImports)
      if (!llvm::is_contained(call.kernel.imports, name))
        job.spared.emplace_back(name);
  }
  checkCConvention(call.kernel);
  const Signature &signature = call.kernel.signature;
  job.symbol = call.kernel.symbol;
  job.call = NativeCall(signature, slotsOf(call.kernel, call.values));
  std::vector<NamedPages> arrays;
  for (const auto [position, parameter] : llvm::enumerate(signature.parameters)) {
    const auto *array = std::get_if<Array>(&call.values[position]);
    if (!array || !array->bytes().data())
      continue;
    const auto [pages, address] = call.arrays.placeOf(*array);
    job.call.slots[position][0] = address;
    auto shared = std::ranges::find(arrays, pages.address,
                                    [](const NamedPages &each) { return each.pages.address; });
    if (shared == arrays.end())
      shared = arrays.insert(shared, {"", pages});
    shared->name += fmt::format("{}'{}'", shared->name.empty() ? "" : " or ", parameter.name);
    shared->pages.writable |= isOutput(parameter);
  }
  for (const NamedPages &each : arrays)
    job.mappings.push_back(each.pages);
  Errand errand{bytesOf(job),
                call.arrays.file(),
                settings_.runTimeout,
                maxPrintedBytes,
                nullptr,
                call.isAbandoned,
                {}};
  Message answer = exchange(workers().runners, errand);
  printed = std::move(errand.printed);
  if (answer.tag != Tag::Answer || answer.bytes.size() != answerSize)
    throw explainRun(answer, settings_, arrays, printed);
  return std::move(answer.bytes);
}

CallResult Supervisor::call(const Artifact &object, const SharedCall &call) {
  std::string printed;
  NativeCall::Outcome outcome{};
  Reader(run({}, std::array{&object}, call, sizeof outcome, printed))(outcome);
  CallResult result = resultOf(call.kernel.signature, call.values, outcome.result);
  result.time = outcome.time;
  result.printed = std::move(printed);
  return result;
}

Benchmark Supervisor::measure(std::span<const Artifact *const> builds, const Artifact &repeater,
                              const SharedCall &call) {
  RunJob job;
  job.repeater = repeater.code;
  job.timingBudget = std::min<std::chrono::nanoseconds>(timingBudget, settings_.runTimeout / 4);
  std::string printed;
  const std::string answer =
      run(std::move(job), builds, call, builds.size() * sizeof(CallTime), printed);
  Reader reader(answer);
  Benchmark benchmark{call.kernel.signature.name, builds.front()->report.cpu, {}};
  for (auto [build, vectorizer] : llvm::zip_equal(builds, benchmarkedVectorizers)) {
    benchmark.builds.push_back({std::string(vectorizer), build->report.timings.total, {}});
    reader(benchmark.builds.back().callTime);
  }
  return benchmark;
}

} // namespace lanewise::sandbox
