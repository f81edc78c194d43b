// Reasoning about masks as Boolean formulas. A null mask is true.
#pragma once

#include "vectorize/plan/plan.hpp"

namespace lanewise::vectorize {

/// Whether `conclusion` is set wherever `premise` is. May miss a true implication among more than
/// ten conditions.
bool implies(Recipe *premise, Recipe *conclusion);

inline bool areEquivalent(Recipe *first, Recipe *second) {
  return implies(first, second) && implies(second, first);
}

/// Whether every lane is in one of the masks.
bool coverAll(llvm::ArrayRef<Recipe *> masks);

/// A condition, or its opposite.
struct Literal {
  Recipe *condition;
  bool inverted = false;
};

/// The literals that together make up `whole`, in the order of evaluation.
llvm::SmallVector<Literal, 4> conjunctsOf(Literal whole);

} // namespace lanewise::vectorize
