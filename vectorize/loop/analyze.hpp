#pragma once

#include "vectorize/loop/loop_plan.hpp"

#include <memory>

namespace lanewise::vectorize {

/// How to take a loop that can be taken in several ways.
struct Reading {
  /// Whether a stride that is only known at run time may be assumed to be one element.
  bool assumesUnitStrides = true;
  /// Whether to split, promote, forward and reroll. The loop must be innermost, and is refused if
  /// none of that applies.
  bool reshapes = false;
  bool mayReroll = true;
  /// Whether run-time factors may be assumed to be as narrow as the data.
  bool assumesNarrowFactors = false;
};

/// Runs every stage that does not depend on a width. The error is a `Refused`.
llvm::Expected<std::unique_ptr<LoopPlan>> analyzeLoop(llvm::Loop &loop, const Analyses &analyses,
                                                      const Reading &reading);

} // namespace lanewise::vectorize
