// Cycles whose step is a map from a family that is closed under composition.
#pragma once

#include "vectorize/loop/loop_plan.hpp"
#include "vectorize/plan/ranges.hpp"

namespace lanewise::vectorize {

/// One iteration's effect on the phis of a cycle, in the terms of a `Compose`.
struct Composition {
  /// Composing two matrices takes the cube of their size.
  static constexpr unsigned maxTuple = 4;

  Algebra algebra;
  Recipes coefficients;
  llvm::FastMathFlags math;
  /// How a phi is extended, where the coefficients are wider.
  bool isSigned = true;
  /// The map is right in each iteration in which these hold. They may use the values of the cycle.
  Recipes conditions;
};

/// Gathers the conditions of a map.
class Conditions {
public:
  explicit Conditions(Builder &build) : build_(build) {}

  void assumeWithin(Recipe *value, const llvm::ConstantRange &range);
  void assumeNonNegative(Recipe *value);
  /// That its top `bits` are copies of the sign.
  void assumeSpare(Recipe *value, unsigned bits);
  /// The same for one of the terms that an iteration of `cycle` adds.
  void assumeSmallTerm(Recipe *value, llvm::ArrayRef<Recipe *> cycle);

  Recipes tests;

private:
  Builder &build_;
  Ranges ranges_;
};

// Each leaves the builder with unused recipes on failure.

/// Sums and products, from the phis up to their `nexts`.
std::optional<Composition> linearMapOf(Builder &build, llvm::ArrayRef<Recipe *> phis,
                                       llvm::ArrayRef<Recipe *> nexts,
                                       llvm::ArrayRef<Recipe *> cycle);
/// Sums, and either minima or maxima.
std::optional<Composition> extremeMapOf(Builder &build, llvm::ArrayRef<Recipe *> phis,
                                        llvm::ArrayRef<Recipe *> cycle);
/// Sums, limits and resets of one integer.
std::optional<Composition> clampMapOf(Builder &build, Recipe *phi, llvm::ArrayRef<Recipe *> cycle);

/// Replaces the phis of the cycle with the members of a `Compose`, if its step is such a map.
/// With `narrows`, it takes the scores of a table to be small.
void composeCycle(LoopPlan &plan, llvm::ArrayRef<Recipe *> cycle, bool narrows);

// narrow_clamps.cpp

bool mayNarrowClamp(const LoopPlan &plan, Algebra algebra, llvm::ArrayRef<Recipe *> coefficients);
/// Gives the map coefficients of 16 bits, and returns the guard for that. Null if it does not
/// apply.
Recipe *narrowClamp(LoopPlan &plan, Recipe *phi, Composition &map);

} // namespace lanewise::vectorize
