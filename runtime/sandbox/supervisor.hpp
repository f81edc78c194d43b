// Gives jobs to workers, and believes as little as it can of what they answer.
#pragma once

#include "runtime/cache/preambles.hpp"
#include "runtime/engine/artifact.hpp"
#include "runtime/sandbox/channel.hpp"
#include "runtime/sandbox/shared_arrays.hpp"
#include "runtime/sandbox/worker_pool.hpp"
#include "runtime/trial/batch_timing.hpp"
#include "support/per_process.hpp"

#include <lanewise/sandbox.hpp>

#include <mutex>
#include <set>
#include <span>

namespace lanewise::sandbox {

/// Says whether a job's outcome is wanted no more. If there is one, it is asked this often.
using IsAbandoned = std::function<bool()>;
constexpr std::chrono::milliseconds abandonmentCheck(20);
/// What such a job throws.
Error abandoned();

/// A kernel, and one value for each parameter from `stageArrays`, with the arrays in `arrays`.
struct SharedCall {
  const jit::Kernel &kernel;
  std::span<const Value> values;
  const SharedArrays &arrays;
  IsAbandoned isAbandoned = nullptr;
};

/// Throws for an option that would need what a sandbox keeps out.
void checkOptions(const Options &options, bool readsFiles);

/// Any number of threads may use it at once. Each job blocks its thread.
class Supervisor {
public:
  /// Throws unless a trial compile and a trial call both work.
  explicit Supervisor(SandboxSettings settings);

  Artifact compile(std::string_view source, Format format, const Options &options,
                   const IsAbandoned &isAbandoned = {});

  /// The outputs are the shared arrays themselves.
  CallResult call(const Artifact &object, const SharedCall &call);

  /// Times a build for each of `benchmarkedVectorizers`, with the object of a `Repeater`.
  Benchmark measure(std::span<const Artifact *const> builds, const Artifact &repeater,
                    const SharedCall &call);

  /// Ends the jobs that are under way.
  void interrupt();

  /// Is the same for two sandboxes that compile alike: it names the compiler's build and the CPU.
  [[nodiscard]] const std::string &identity() const { return identity_; }

private:
  /// Completes the job from `builds` and `call`, and returns an answer of `answerSize` bytes.
  std::string run(RunJob job, std::span<const Artifact *const> builds, const SharedCall &call,
                  std::size_t answerSize, std::string &printed);

  /// One job, and what passes while it is under way.
  struct Errand {
    std::string job;
    int file = -1;
    std::chrono::milliseconds timeout;
    std::size_t limit;
    /// What the worker may read, if anything.
    llvm::vfs::FileSystem *files = nullptr;
    const IsAbandoned &isAbandoned;
    std::string printed;
  };
  /// Returns the worker's first message that is neither something that it printed nor a question.
  Message exchange(WorkerPool &pool, Errand &errand);

  /// Returns the answer, or throws.
  std::string askCompiler(CompileJob job, const Options &options, int file,
                          llvm::vfs::FileSystem &files, const IsAbandoned &isAbandoned);
  bool precompile(const IsAbandoned &isAbandoned, const std::string &includes,
                  const Options &options, cache::Preamble &preamble);

  struct Workers {
    explicit Workers(const SandboxSettings &settings);

    WorkerPool compilers;
    WorkerPool runners;
    /// Workers that saw no source have made them, so no source can have spoiled one.
    cache::Preambles preambles;
    std::mutex mutex;
    /// Those that have a job, until they are interrupted.
    std::set<const Worker *> busy;
  };

  Workers &workers() { return workers_.get(settings_); }

  SandboxSettings settings_;
  PerProcess<Workers> workers_;
  std::string identity_;
};

} // namespace lanewise::sandbox
