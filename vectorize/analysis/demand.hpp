// In which lanes the result of a float operation is used.
#pragma once

#include "vectorize/loop/loop_plan.hpp"
#include "vectorize/plan/masks.hpp"

namespace lanewise::vectorize {

/// Whether the recipe itself may raise a float flag other than inexact.
bool raisesFloatFlags(const Recipe &recipe);

/// The literals of `first` that `second` has too.
Conjunction sharedBy(Conjunction first, const Conjunction &second);
/// Whether `whole` has all the literals of `part`, and so holds in no more lanes.
bool hasAll(const Conjunction &whole, const Conjunction &part);

/// For each value that depends on such a recipe within an iteration, the conditions under which it
/// is read. They are relative to the lanes that run the value's region.
class Demand {
public:
  /// With `runsAhead`, the next values of an inner loop of sums and products count as read also in
  /// the lanes that leave it.
  Demand(const LoopPlan &plan, bool runsAhead);

  /// Whether a lane's sums and products for the next iteration of this inner loop would wait for
  /// its exit test, which lengthens the recurrence.
  bool gainsByRunningAhead(const Recipe *loop) const;

  /// Whether the value may raise a flag, or is computed from such a one by lane-wise operations.
  bool follows(const Recipe *recipe) const { return cases_.contains(recipe); }
  /// For such a value: whether every lane in which the conditions hold reads it.
  bool isReadUnder(const Recipe *recipe, const Conjunction &conditions) const;
  /// Conditions that hold wherever the value is read.
  Conjunction of(const Recipe *recipe) const;
  /// Those of `context` under which to compute the value, so that its other readers can share it.
  Conjunction within(const Recipe *recipe, const Conjunction &context) const;
  /// Where `user` reads its input `index`, if its own result is read under `context`.
  static Conjunction ofInput(const Recipe *user, unsigned index, const Conjunction &context);
  /// The literals that can be computed when a step has got as far as `place`, and not yet run it.
  /// The plan's body stands for the end of the step.
  Conjunction knownAt(const Recipe *place, const Conjunction &literals) const;

private:
  using Cases = llvm::SmallVector<Conjunction, 1>;

  Cases casesOf(const Recipe *recipe) const;
  Cases casesOfUse(const Recipe *user, unsigned index) const;

  const LoopPlan &plan_;
  bool runsAhead_;
  llvm::DenseMap<const Recipe *, unsigned> positions_;
  /// The last position at which something runs that the value needs.
  llvm::DenseMap<const Recipe *, unsigned> ready_;
  /// The value is read only where one of these holds.
  llvm::DenseMap<const Recipe *, Cases> cases_;
};

} // namespace lanewise::vectorize
