#include "support/fork_delay.hpp"
#include "support/per_process.hpp"

#include <lanewise/compile_pool.hpp>

#include <llvm/Support/ThreadPool.h>

#include <pthread.h>
#include <set>

namespace lanewise {
namespace {

using Promise = std::shared_ptr<std::promise<Module>>;

/// Those of all pools that have no outcome yet. It needs `lockOutForks`.
std::set<Promise> &openPromises() {
  static auto &promises = *new std::set<Promise>;
  return promises;
}

/// In the child of a fork, no thread is left to keep them.
void breakPromises() {
  for (const Promise &promise : std::exchange(openPromises(), {}))
    promise->set_exception(std::make_exception_ptr(
        Error(ErrorCode::Interrupted, "the process was forked before this compile had ended, and "
                                      "only the parent has its thread; compile it again")));
}

[[gnu::constructor]] void watchForks() {
  openPromises();
  pthread_atfork(nullptr, nullptr, breakPromises);
}

void keep(const Promise &promise, llvm::function_ref<Module()> compile) {
  std::optional<Module> module;
  std::exception_ptr failure;
  try {
    module = compile();
  } catch (...) {
    failure = std::current_exception();
  }
  const std::unique_lock lock = lockOutForks();
  // It is broken already if one of the module's constructors forked.
  if (!openPromises().erase(promise))
    return;
  if (module)
    promise->set_value(std::move(*module));
  else
    promise->set_exception(failure);
}

} // namespace

struct __attribute__((visibility("hidden"))) CompilePool::State {
  Engine engine;
  llvm::ThreadPoolStrategy size;
  PerProcess<llvm::StdThreadPool> threads;
};

CompilePool::CompilePool(Engine engine, unsigned threads)
    : state_(new State{std::move(engine), llvm::hardware_concurrency(threads), {}}) {}

CompilePool::~CompilePool() = default;

std::future<Module> CompilePool::compile(std::string source, Options options) {
  const Promise promise = std::make_shared<std::promise<Module>>();
  std::future<Module> future = promise->get_future();
  {
    const std::unique_lock lock = lockOutForks();
    openPromises().insert(promise);
  }
  state_->threads.get(state_->size)
      .async([promise, &engine = state_->engine, source = std::move(source),
              options = std::move(options)] {
        keep(promise, [&] { return engine.compile(source, options); });
      });
  return future;
}

} // namespace lanewise
