#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace lanewise {

/// One kernel, timed under each vectorizer.
struct Benchmark {
  struct Build {
    std::string vectorizer;
    std::chrono::nanoseconds compileTime{};
    std::chrono::duration<double, std::nano> callTime{};
  };

  std::string function;
  std::string cpu;
  /// For `own`, `llvm` and `none`, in that order.
  std::vector<Build> builds;
};

} // namespace lanewise
