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

  bool operator==(const Literal &) const = default;
};

/// Literals that all hold, in the order of evaluation.
using Conjunction = llvm::SmallVector<Literal, 4>;

/// The literals that together make up `whole`.
Conjunction conjunctsOf(Literal whole);

/// Whether one of the cases holds wherever `premise` does.
bool coverAll(llvm::ArrayRef<Conjunction> cases, const Conjunction &premise);

} // namespace lanewise::vectorize
