#pragma once

#include "vectorize/plan/builder.hpp"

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
};

/// The effect of `cycle`, whose only phi is `phi`, if it is one that a scan can have. A pointer's
/// terms are bytes. The builder is left with unused recipes on failure.
std::optional<Recurrence> recurrenceOf(Builder &build, Recipe *phi, llvm::ArrayRef<Recipe *> cycle);

} // namespace lanewise::vectorize
