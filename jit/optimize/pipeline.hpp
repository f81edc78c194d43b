// The pass pipeline that the IR transform layer runs.
#pragma once

#include "vectorize/loop/loop_options.hpp"
#include "vectorize/report/remark.hpp"
#include "vectorize/report/rewrite_remark.hpp"

#include <lanewise/report.hpp>

#include <llvm/Support/Error.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

enum class Vectorizer : std::uint8_t { Own, Llvm, None };

struct PipelineOptions {
  /// If false, nothing is optimized, in the back end either.
  bool optimizes = true;
  Vectorizer vectorizer = Vectorizer::Own;
  /// Each is false if the option `disable` names its pass.
  bool vectorizeLoops = true;
  bool vectorizeBlocks = true;
  bool combineShuffles = true;
  bool sinkNegations = true;
  /// Marks floating-point operations as free to reassociate, and allows vector math.
  bool relaxed = false;
  bool recordsStages = false;
  /// How many times our passes may run, in all.
  std::optional<unsigned> stopAfter;
  std::vector<std::string> skippedWorkarounds;
  vectorize::LoopOptions loop;
};

struct PipelineReport {
  /// One for each loop that reached our vectorizer. Loops that were deleted, unrolled or turned
  /// into a library call before it have none.
  std::vector<vectorize::LoopRemark> loops;
  /// What the passes on straight-line code did.
  std::vector<vectorize::RewriteRemark> rewrites;
  std::vector<StageReport> stages;
  /// The name of every pass that ran, once each.
  std::vector<std::string> passes;
  /// If the limit `stopAfter` was reached, the last of our passes to run and its function.
  std::string lastRun;
  /// The part of the pipeline's time that our passes took.
  std::chrono::nanoseconds vectorizeTime{};
};

/// Optimizes a verified module whose functions carry `machine`'s CPU attributes. Fails if the
/// result does not verify.
llvm::Expected<PipelineReport> optimize(llvm::Module &module, llvm::TargetMachine &machine,
                                        const PipelineOptions &options);

} // namespace lanewise::jit
