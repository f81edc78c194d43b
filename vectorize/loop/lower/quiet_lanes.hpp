// Lowers float operations so that their idle lanes raise no flag.
#pragma once

#include "vectorize/analysis/demand.hpp"
#include "vectorize/loop/lower/step.hpp"

namespace lanewise::vectorize {

/// Whether the vector form of the recipe takes this operand as a scalar.
bool staysScalar(const Recipe *recipe, unsigned operand);

/// `value` in the mask, and the constant `idle` elsewhere, in a form that LLVM leaves as it is.
Recipe *withIdleLanes(Builder &build, Recipe *mask, Recipe *value, Recipe *idle);

class QuietLanes {
public:
  explicit QuietLanes(Step &step);

  /// The step has got as far as this recipe of the source.
  void reach(const Recipe *place) { place_ = place; }

  /// Whether `valueOf` is to lower the source recipe.
  bool handles(const Recipe *recipe) const;
  /// The value is right in the lanes in which the current recipe reads it. If that is not one of
  /// its users, in those in which any does.
  Recipe *valueOf(Recipe *recipe, unsigned part);

  /// The conditions under which a call, or a member of a serial cycle, must run.
  Conjunction conditionsOf(const Recipe *recipe) const;
  /// For a value that the current serial cycle reads under `context`: the conditions under which to
  /// compute it in the cycle. Nothing if `valueOf` serves.
  std::optional<Conjunction> conditionsInCycle(const Recipe *recipe,
                                               const Conjunction &context) const;
  /// The active lanes in which the current recipe must run.
  Recipe *lanesOf(const Recipe *call, unsigned part);
  /// Whether the source recipe may raise a flag, and has more idle lanes than the current recipe.
  bool hasOwnCondition(const Recipe *recipe) const;

  /// The operation of `model` on lowered operands. It raises no flag outside the mask.
  Recipe *apply(const Recipe *model, llvm::Type *type, Recipes operands, Recipe *mask,
                const Details &details);

private:
  /// A lowered value that is right under these conditions.
  struct Version {
    Conjunction conditions;
    Recipe *value;
  };
  /// What was compared in place of a value. The two are equal in the mask.
  struct Compared {
    Recipe *mask;
    Recipe *value;
    Recipe *comparison;
  };

  /// Where the current recipe reads the value, or the inner loop that it is in.
  Conjunction contextOf(const Recipe *recipe) const;
  Recipe *valueUnder(Recipe *recipe, unsigned part, const Recipe *region, Conjunction context);
  Recipe *maskOf(const Conjunction &literals, unsigned part, const Recipe *region);

  std::optional<double> idleValue(Recipe *value, Recipe *mask) const;
  Recipe *withIdleValue(Recipe *value, Recipe *mask, double idle);
  std::optional<double> quietArithmetic(const Recipe *model, Recipes &operands, Recipe *mask);
  void quietOrdering(const Recipe *model, Recipes &operands, Recipe *mask);
  Recipe *asCompared(Recipe *value, Recipe *mask, const Recipe *comparison = nullptr) const;

  Step &step_;
  Builder &build_;
  Demand demand_;
  /// Which of their lanes are idle is not known until an exit is found.
  Recipes earlyComparisons_;
  const Recipe *place_ = nullptr;
  llvm::DenseMap<std::pair<const Recipe *, unsigned>, llvm::SmallVector<Version, 1>> versions_;
  /// For a lowered value and a mask: what the lanes outside the mask hold.
  llvm::DenseMap<std::pair<const Recipe *, const Recipe *>, double> idle_;
  llvm::DenseMap<const Recipe *, llvm::SmallVector<Compared, 1>> compared_;
};

} // namespace lanewise::vectorize
