#pragma once

#include "jit/kernel.hpp"
#include "jit/link/session.hpp"

#include <lanewise/lanewise.hpp>

namespace lanewise {

struct __attribute__((visibility("hidden"))) Module::State {
  /// Ahead of the code, whose destructors may call them.
  std::vector<Module> imports;
  std::shared_ptr<const void> executors;
  std::unique_ptr<jit::LoadedCode> code;
  std::vector<jit::Kernel> kernels;
  Report report;

  /// An empty name stands for the only kernel. Throws if there is no such kernel.
  [[nodiscard]] const jit::Kernel &kernel(std::string_view name) const;
  /// Throws if C code cannot call the kernel.
  [[nodiscard]] void *entry(const jit::Kernel &kernel) const;
};

} // namespace lanewise
