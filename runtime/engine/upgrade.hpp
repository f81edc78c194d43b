// The second half of `effort=tiered`: compiles the full build, and sends the kernels' jumps there.
#pragma once

#include "jit/compilation.hpp"
#include "runtime/engine/module_state.hpp"

#include <exception>
#include <mutex>

namespace lanewise {

class Upgrade {
public:
  /// What the engine has to offer, as it was when the quick build was loaded.
  struct Means {
    jit::Session session;
    llvm::StringMap<std::uint64_t> symbols;
    /// Gets the full build, for a cache.
    std::function<void(const Artifact &)> keep;
  };

  /// Gives a module that holds the quick build its jumps, and has a thread do the rest.
  static void begin(Module::State &module, jit::Sequel sequel, Means means);

  Upgrade(Module::State &module, jit::Sequel sequel, Means means);

  /// Does the work, unless that is done or under way. Throws if it has failed.
  void finish();
  /// The module is going. It does not wait for a compile.
  void cancel();

private:
  void install(Artifact artifact, const Means &means);

  /// Held for all of the work, under a `ForkDelay`. So a child finds it done, or not begun.
  std::mutex working_;
  std::optional<std::pair<jit::Sequel, Means>> task_;
  std::exception_ptr failure_;

  std::mutex installing_;
  Module::State *module_;
};

} // namespace lanewise
