// Compiles in the background, for a host that has other work to do meanwhile.
#pragma once

#include <lanewise/lanewise.hpp>

#include <future>

namespace lanewise {

/// The one part of the engine's API that starts threads. Any thread may use it.
class LANEWISE_API CompilePool {
public:
  /// Zero stands for a thread for each core. Threads start when there is work for them.
  explicit CompilePool(Engine engine, unsigned threads = 0);
  CompilePool(const CompilePool &) = delete;
  CompilePool &operator=(const CompilePool &) = delete;
  /// Waits for every compile that has been asked for.
  ~CompilePool();

  /// `Engine::compile`, first come first served. The future's `get` throws what that would.
  /// In the child of a `fork`, a future that was not ready throws `Interrupted`.
  [[nodiscard]] std::future<Module> compile(std::string source, Options options = {});

private:
  struct State;

  std::unique_ptr<State> state_;
};

} // namespace lanewise
