// Maps of a tuple, as lists of coefficients, and how they compose.
#pragma once

#include "vectorize/plan/builder.hpp"

namespace lanewise::vectorize {

class Maps {
public:
  /// Maps with minima and maxima compose only while no sum wraps. These are the bits that the
  /// tuple's values and the maps' limits must leave spare, and those for an iteration's terms.
  static constexpr unsigned spareBitsOfValues = 5;
  static constexpr unsigned spareBitsOfTerms = spareBitsOfValues + 6;

  /// For a tuple of `size` values of a scalar or vector type.
  Maps(Builder &build, Algebra algebra, unsigned size, llvm::Type *type,
       llvm::FastMathFlags math = {})
      : build_(build), algebra_(algebra), size_(size), type_(type), math_(math) {}

  // The semiring of a matrix.

  Recipe *zero() const;
  Recipe *one() const;
  Recipe *sum(Recipe *left, Recipe *right) const;
  Recipe *product(Recipe *left, Recipe *right) const;

  /// The limit of a clamp that has none on that side.
  Recipe *far(bool isHigh) const;

  Recipes identity() const;
  Recipes compose(llvm::ArrayRef<Recipe *> earlier, llvm::ArrayRef<Recipe *> later) const;
  Recipes apply(llvm::ArrayRef<Recipe *> map, llvm::ArrayRef<Recipe *> tuple) const;

private:
  /// The row of a matrix, times the values that `column` gives, plus `start`.
  Recipe *dot(llvm::ArrayRef<Recipe *> row, llvm::function_ref<Recipe *(unsigned)> column,
              Recipe *start) const;
  Recipe *clamped(Recipe *value, llvm::ArrayRef<Recipe *> map, bool hasHigh = true) const;

  Builder &build_;
  Algebra algebra_;
  unsigned size_;
  llvm::Type *type_;
  llvm::FastMathFlags math_;
};

} // namespace lanewise::vectorize
