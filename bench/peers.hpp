// Builds kernels with the compilers that Lanewise is raced against.
#pragma once

#include "bench/results.hpp"
#include "bench/rig/kernel_file.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lanewise::bench {

/// Failures throw `std::runtime_error` with the compiler's output.
class Peers {
public:
  Peers(const std::string &gcc, std::string cpu);
  Peers(const Peers &) = delete;
  Peers &operator=(const Peers &) = delete;
  ~Peers();

  /// The kernel's address for every contender but Lanewise. The code stays loaded.
  std::map<Contender, void *> build(const rig::KernelFile &file);

  /// As a host would use Clang in place of a JIT: `clang -O3 -shared`, and `dlopen`.
  void *buildInOneStep(const rig::KernelFile &file);

  [[nodiscard]] std::string clangVersion() const { return majorVersion(clang_); }
  [[nodiscard]] std::string gccVersion() const { return majorVersion(gcc_); }

private:
  using Command = std::vector<std::string>;

  /// Returns what the command printed.
  std::string run(const Command &command) const;
  [[nodiscard]] std::string majorVersion(const std::string &compiler) const;
  void *load(Command command, const std::filesystem::path &source, const std::string &name);

  std::string clang_;
  std::string gcc_;
  std::string cpu_;
  std::filesystem::path scratch_;
  unsigned libraries_ = 0;
};

} // namespace lanewise::bench
