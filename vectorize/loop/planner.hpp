// Chooses the stages for one loop.
#pragma once

#include "vectorize/loop/lower/lowering.hpp"

namespace lanewise::vectorize {

struct Proposal {
  /// Both are null if there is a verdict.
  std::unique_ptr<LoopPlan> source;
  std::unique_ptr<Lowered> lowered;
  std::optional<Verdict> verdict;

  /// Cycles for one scalar iteration, without the loops inside it.
  double scalarCycles = 0;
  /// Cycles for the whole vector loop at its expected length.
  double vectorCycles = 0;
  /// Whether the user asked for this loop, whatever its cost.
  bool isRequested = false;
  /// The plan after analysis, under `LoopOptions::describePlans`.
  std::string plan;
  std::string planGraph;
};

/// Leaves the IR as it is.
Proposal proposeFor(llvm::Loop &loop, const Analyses &analyses, bool assumeUnitStrides);

} // namespace lanewise::vectorize
