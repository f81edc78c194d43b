#include <lanewise/compile_pool.hpp>

#include <llvm/Support/ThreadPool.h>

namespace lanewise {

struct __attribute__((visibility("hidden"))) CompilePool::State {
  Engine engine;
  llvm::StdThreadPool threads;
};

CompilePool::CompilePool(Engine engine, unsigned threads)
    : state_(
          new State{std::move(engine), llvm::StdThreadPool(llvm::hardware_concurrency(threads))}) {}

CompilePool::~CompilePool() = default;

std::future<Module> CompilePool::compile(std::string source, Options options) {
  const auto task = std::make_shared<std::packaged_task<Module()>>(
      [&engine = state_->engine, source = std::move(source), options = std::move(options)] {
        return engine.compile(source, options);
      });
  std::future<Module> future = task->get_future();
  state_->threads.async([task] { (*task)(); });
  return future;
}

} // namespace lanewise
