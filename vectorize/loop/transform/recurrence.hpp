#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// One iteration's effect on a carried value, in the terms of a `Scan`.
struct Recurrence {
  Combiner combiner;
  Recipe *term;
  Recipe *link;
  Recipe *mask;
  llvm::FastMathFlags math;
  /// The scan is right only if no term is NaN.
  bool needsNumbers = false;
  /// The scan is right only if its initial value is not NaN.
  bool needsNumberAtStart = false;

  /// If set, the scan starts from this, and the phi is `view` of the scan.
  Recipe *initial = nullptr;
  View view = {};
  /// An invariant that must be true for the scan to be right, or null.
  Recipe *condition = nullptr;
  /// Whether the view truncates a value that fits the phi with its sign bit clear.
  bool isNonNegative = false;
};

/// The effect of `cycle` from its only phi up to `next`, if it is one that a scan can have. A
/// pointer's terms are bytes. The builder is left with unused recipes on failure.
std::optional<Recurrence> recurrenceOf(Builder &build, Recipe *phi, Recipe *next,
                                       llvm::ArrayRef<Recipe *> cycle);

/// The same for cycles that stay within bounds: by a bit mask, by wrapping, or by saturating.
std::optional<Recurrence> boundedRecurrenceOf(LoopPlan &plan, Recipe *phi,
                                              llvm::ArrayRef<Recipe *> cycle);

} // namespace lanewise::vectorize
