// A C file with one kernel, whose header comments say how to call it and what to expect of it.
// docs/testing.md gives the format.
#pragma once

#include "bench/rig/expression.hpp"

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace lanewise::rig {

/// `name=value`, `name[length]`, `name[length]=value` or `name=&base[value]`.
struct Clause {
  std::string name;
  /// The parts that the clause lacks are empty.
  Expression length;
  Expression value;
  std::string base;
};

/// What the passes make of a kernel for one CPU, when no option is set.
struct Choice {
  std::string cpu;
  /// "vectorized", "packed" or "scalar".
  std::string verdict;
  std::vector<std::string> techniques;
};

struct KernelFile {
  std::filesystem::path path;
  /// The stem of the path, which is also the kernel's name.
  std::string name;

  std::vector<Clause> clauses;
  /// The value of the option `fp`.
  std::string fp = "strict";
  /// False where overlapping arrays would give the scalar code undefined behaviour.
  bool mayOverlap = true;
  /// False where Debian 12's GCC cannot compile the file, or takes it to mean something else.
  bool suitsGcc = true;
  /// Whether it calls intrinsics of AVX-512 for which the tests have no model.
  bool callsAvx512 = false;
  /// Values of the option `const`, for the benchmark of that option.
  std::vector<std::string> constants;

  /// For each `expect` line, the techniques that one vectorized loop must name.
  std::vector<std::vector<std::string>> expected;
  /// The CPUs for which the cost model must vectorize a loop.
  std::vector<std::string> chosenFor;
  /// The codes with which loops must be refused.
  std::vector<std::string> refusals;
  /// The same where the cost model chooses.
  std::vector<std::string> declines;
  std::vector<Choice> choices;

  [[nodiscard]] bool isRelaxed() const { return fp == "relaxed"; }
  [[nodiscard]] bool isPortable() const { return fp == "portable"; }
};

/// Throws `std::runtime_error`, with the file and line, for a header that it cannot read.
KernelFile readKernelFile(const std::filesystem::path &path);

/// The name of the folder that holds a file.
std::string folderOf(const std::filesystem::path &path);

/// The given files, and the `.c` files under the given folders, in order of path.
std::vector<std::filesystem::path> findKernelFiles(std::span<const std::filesystem::path> paths);

} // namespace lanewise::rig
