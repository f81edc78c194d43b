#pragma once

#include "vectorize/loop/loop_options.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lanewise::jit {

enum class Vectorizer : std::uint8_t { Own, Llvm, None };

struct PipelineOptions {
  /// If false, nothing is optimized, in the back end either.
  bool optimizes = true;
  /// Scalar code, from the few passes that take less time than they save the back end.
  bool quick = false;
  Vectorizer vectorizer = Vectorizer::Own;
  /// Names from the pass table.
  std::vector<std::string> disabled;
  /// Marks floating-point operations as free to reassociate, and allows vector math.
  bool relaxed = false;
  /// Gives floats the same bits on every machine, with math functions of our own.
  bool portable = false;
  bool recordsStages = false;
  /// How many times our passes may run, in all.
  std::optional<unsigned> stopAfter;
  std::vector<std::string> skippedWorkarounds;
  vectorize::LoopOptions loop;
};

} // namespace lanewise::jit
