// Where a guard asks whether a fact holds throughout a loop, a limit says for how many iterations
// it holds: a 64-bit number, which is zero if the fact is false at the start. It may fall short.
#pragma once

#include "vectorize/loop/assumption.hpp"
#include "vectorize/plan/builder.hpp"

namespace lanewise::vectorize {

/// In iteration i the value is start + i * step, in the wrapping arithmetic of its type.
struct Line {
  const llvm::SCEV *start;
  std::int64_t step = 0;
};

class Limits {
public:
  explicit Limits(Builder &build) : build_(build) {}

  Recipe *unlimited() const { return build_.index(-1); }
  Recipe *onlyIf(Recipe *condition, Recipe *limit) const;
  Recipe *whileTrue(llvm::CmpInst::Predicate predicate, Line left, Line right) const;
  /// The range includes both ends, and may wrap.
  Recipe *whileWithin(const Line &line, const llvm::APInt &low, const llvm::APInt &high) const;
  /// For a line that starts between zero and `highest`.
  Recipe *whileUpTo(const Line &line, Recipe *highest) const;

  // These are null where a guard does as well, or where a stride is unknown.
  Recipe *whileHolds(const assume::Fits &fact) const;
  Recipe *whileHolds(const assume::Apart &fact) const;

private:
  Recipe *startOf(const Line &line) const;
  /// How many values of a line lie within `room` of its first.
  Recipe *valuesIn(Recipe *room, std::int64_t step) const;

  Builder &build_;
};

} // namespace lanewise::vectorize
