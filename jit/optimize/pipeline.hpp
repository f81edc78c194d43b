// The pass pipeline that the IR transform layer runs.
#pragma once

#include "jit/optimize/pipeline_options.hpp"
#include "vectorize/report/remark.hpp"
#include "vectorize/report/rewrite_remark.hpp"

#include <lanewise/report.hpp>

#include <llvm/Support/Error.h>

#include <chrono>
#include <vector>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

struct PipelineReport {
  /// One for each loop that reached our vectorizer. Loops that were deleted, unrolled or turned
  /// into a library call before it have none.
  std::vector<vectorize::LoopRemark> loops;
  /// What the other passes did.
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
