#include "runtime/engine/upgrade.hpp"

#include "support/failure.hpp"
#include "support/fork_delay.hpp"
#include "support/per_process.hpp"

#include <llvm/Support/ThreadPool.h>

namespace lanewise {
namespace {

/// One thread for the process, so that full builds take at most a core from the host's queries.
/// It is never joined: a host that exits does not wait for code that it will not run.
llvm::StdThreadPool &background() {
  static auto &pool = *new PerProcess<llvm::StdThreadPool>;
  return pool.get(llvm::hardware_concurrency(1));
}

jit::Session::Addresses entriesIn(const jit::LoadedCode &code,
                                  std::span<const jit::Kernel> kernels) {
  jit::Session::Addresses entries;
  for (const jit::Kernel &kernel : kernels)
    entries[kernel.symbol] = code.find(kernel.symbol);
  return entries;
}

} // namespace

void Upgrade::begin(Module::State &module, jit::Sequel sequel, Means means) {
  const ForkDelay delay = unwrap(ForkDelay::begin());
  module.jumps = unwrap(means.session.loadJumps(entriesIn(*module.code, module.kernels)));
  module.upgrade = std::make_shared<Upgrade>(module, std::move(sequel), std::move(means));
  background().async([waiting = std::weak_ptr(module.upgrade)] {
    try {
      if (const std::shared_ptr<Upgrade> upgrade = waiting.lock())
        upgrade->finish();
    } catch (...) { // NOLINT(bugprone-empty-catch): quick code stays, and `wait` gives the cause.
    }
  });
}

Upgrade::Upgrade(Module::State &module, jit::Sequel sequel, Means means)
    : task_(std::in_place, std::move(sequel), std::move(means)), module_(&module) {}

void Upgrade::finish() {
  const ForkDelay delay = unwrap(ForkDelay::begin());
  const std::scoped_lock lock(working_);
  if (auto task = std::exchange(task_, std::nullopt)) {
    try {
      Artifact artifact = buildArtifact(std::move(task->first));
      task->second.keep(artifact);
      install(std::move(artifact), task->second);
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
  if (failure_)
    std::rethrow_exception(failure_);
}

void Upgrade::install(Artifact artifact, const Means &means) {
  const std::scoped_lock lock(installing_);
  if (!module_)
    return;
  const jit::LoadedCode &quick = *module_->code;
  std::unique_ptr<jit::LoadedCode> full = unwrap(means.session.load(
      llvm::MemoryBufferRef(artifact.code, "object"), [&](llvm::StringRef name) -> std::uint64_t {
        if (void *shared = quick.find(name))
          return reinterpret_cast<std::uintptr_t>(shared);
        return module_->surroundings.addressOf(name, means.symbols.lookup(name));
      }));
  for (const std::string &name : full->unknownSymbols())
    if (!llvm::is_contained(quick.unknownSymbols(), name))
      throw unknownSymbols({&name, 1});
  module_->fullCode = std::move(full);
  unwrap(module_->jumps->redirect(entriesIn(*module_->fullCode, module_->kernels)));
  module_->fullReport = std::move(artifact.report);
  module_->isUpgraded = true;
}

void Upgrade::cancel() {
  const std::scoped_lock lock(installing_);
  module_ = nullptr;
}

} // namespace lanewise
