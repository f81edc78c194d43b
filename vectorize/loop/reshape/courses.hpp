// Values that move by a constant step for a while.
//
// Scalar evolution asks whether a value is affine over a whole loop. This asks for how many
// iterations of a stretch it stays so:
//
//     (i + k) % n        starts at r = (i + k) % n, with step 1, for n - r iterations
//     min(i + 1, last)   starts at i + 1, with step 1, for last - i iterations
//     i == 0             is false, until i gets there
#pragma once

#include "vectorize/analysis/limits.hpp"
#include "vectorize/loop/reshape/reshape.hpp"

namespace lanewise::vectorize {

/// A line that a value follows, and what that rests on.
struct Course : Line {
  struct Premise {
    Recipe *limit;
    /// What the report calls a reliance on it; empty for nothing worth a name.
    std::string_view technique;
  };

  bool isLimited() const;

  llvm::SmallVector<Premise, 2> premises;
};

class Courses {
public:
  using Found = std::optional<Course>;

  /// The lowerings keep such a period in registers.
  static constexpr std::uint64_t shortPeriod = 128;

  explicit Courses(LoopPlan &plan);

  Found of(Recipe *recipe);
  /// Nothing unless an earlier question has needed it.
  Found known(const Recipe *recipe) const { return courses_.lookup(recipe); }

private:
  Found derive(Recipe *recipe);
  Found ofLinear(const Recipe *recipe, llvm::ArrayRef<Line> operands) const;
  Found ofFixed(const Recipe *recipe, llvm::ArrayRef<Line> operands);
  Found ofSelect(Recipe *select);
  Found ofPhi(Recipe *phi);

  // In bends.cpp.
  Found ofBend(Recipe *recipe, llvm::ArrayRef<Line> operands);
  Found ofComparison(const Recipe *test, const Line &left, const Line &right);
  Found ofExtension(const Line &narrow, llvm::Type *type, bool isSigned) const;
  Found ofDivision(Recipe *division, const Line &value, const Line &divisor);
  std::optional<bool> usualOutcome(const Recipe *test, const Line &left, const Line &right) const;
  bool isNearEnd(const llvm::SCEV *iteration, const llvm::SCEV *count) const;

  Recipe *valueOf(const llvm::SCEV *start) const { return plan_.plan.liveIn(start); }

  LoopPlan &plan_;
  Builder &build_;
  llvm::ScalarEvolution &evolution_;
  Stretch &stretch_;
  Limits limits_;
  llvm::DenseMap<const Recipe *, Found> courses_;
  /// The outcomes that tests are taken to have because of what they decide.
  llvm::DenseMap<const Recipe *, bool> expected_;
  /// The tests that end the loop otherwise.
  llvm::SmallPtrSet<const Recipe *, 4> exits_;
  bool knowsPhis_ = false;
  /// Guesses about phis that depend on each other could multiply.
  unsigned guessesLeft_ = 32;
};

} // namespace lanewise::vectorize
