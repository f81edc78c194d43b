#pragma once

#include "jit/link/session.hpp"
#include "runtime/engine/artifact.hpp"
#include "runtime/engine/surroundings.hpp"

#include <lanewise/lanewise.hpp>

#include <atomic>

namespace lanewise {

class Upgrade;

struct __attribute__((visibility("hidden"))) Module::State {
  /// Throws if the code can serve no kernel. It does not run the constructors.
  State(Surroundings surroundings, std::unique_ptr<jit::LoadedCode> code, Artifact artifact);
  State(const State &) = delete;
  State &operator=(const State &) = delete;
  ~State();

  /// An empty name stands for the only kernel. Throws if there is no such kernel.
  [[nodiscard]] const jit::Kernel &kernel(std::string_view name) const;
  /// Throws if the kernel cannot be called here, from C.
  [[nodiscard]] void *entry(const jit::Kernel &kernel) const;
  /// Null for a kernel that cannot run here.
  [[nodiscard]] void *find(llvm::StringRef symbol) const;

  /// These come ahead of the code, whose destructors may call them.
  Surroundings surroundings;
  /// Under `effort=tiered`: the kernels' addresses, and the full build once it is there.
  std::unique_ptr<jit::LoadedCode> jumps;
  std::unique_ptr<jit::LoadedCode> fullCode;
  std::unique_ptr<jit::LoadedCode> code;

  std::vector<jit::Kernel> kernels;
  /// By symbol, why a kernel cannot run here.
  llvm::StringMap<std::string> obstacles;
  Report report;
  /// A host may hold a reference to the first report, so the full build's is another.
  Report fullReport;
  std::atomic<bool> isUpgraded = false;
  std::shared_ptr<Upgrade> upgrade;
};

/// The error for symbols that a module needs and this process lacks.
Error unknownSymbols(std::span<const std::string> names);

} // namespace lanewise
