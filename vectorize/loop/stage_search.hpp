// Chooses the stages of vector code for one plan.
#pragma once

#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/loop_cycles.hpp"

#include <cmath>
#include <deque>

namespace lanewise::vectorize {

/// Whether it has a recurrence in registers that the scalar loop has in memory, so that even one
/// lane may gain.
bool keepsInRegisters(const LoopPlan &plan);

/// A stage of the same kind as `model`.
inline Stage like(Stage model, unsigned width, unsigned parts = 1, bool masked = false) {
  model.width = width;
  model.parts = parts;
  model.masked = masked;
  return model;
}

class StageSearch {
public:
  StageSearch(const LoopPlan &plan, const Hints &hints, const ScalarCost &scalar,
              unsigned innerLength);

  /// The best stage for a long loop, or the one that comes `rank` places after it.
  Stage chooseMainStage(unsigned rank);
  /// For each iteration of a long loop.
  ByOdds<double> steadyCycles(const Stage &stage) { return price(stage).cycles; }
  bool scatters(const Stage &stage) { return price(stage).scatters; }
  /// One figure for all odds, by which to compare stages.
  double meanCycles(const Stage &stage);
  /// Adds the stages for the rest, and leaves the lengths to scalar code at which that is faster.
  Trial complete(const Stage &main);
  /// How many times as fast as scalar code it is, over the lengths that are plausible.
  double gainOf(const Trial &trial) const;

private:
  struct Priced {
    Stage stage;
    ByOdds<double> cycles{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    double instructions = 0;
    bool isPlain = false;
    bool scatters = false;
    bool mayCombine = true;
  };

  Trial lower(const Candidate &candidate) const;
  const Priced &price(const Stage &stage);
  llvm::SmallVector<Stage, 3> withEstimates(const Stage &exact) const;
  Stage runnerUp(const Stage &best, unsigned rank);
  unsigned mostLanes() const;
  bool isSmall(unsigned lanes) const;
  llvm::SmallVector<unsigned, 4> widths() const;

  // tail_search.cpp
  unsigned narrowerThan(const Stage &main);
  llvm::SmallVector<Candidate, 4> maskedTailsAfter(const Stage &main);
  llvm::SmallVector<Candidate, 4> tailsAfter(const Stage &main);
  llvm::SmallVector<unsigned, 8> lengths() const;
  unsigned minimumFor(const Trial &trial) const;
  double scoreOf(const Trial &trial) const;
  double dropIdleStages(const Trial &trial) const;
  const Access *headFor(const Candidate &candidate);

  const LoopPlan &plan_;
  const TargetDescription &target_;
  Hints hints_;
  const ScalarCost &scalar_;
  unsigned innerLength_;
  /// Zero if unknown.
  unsigned exactLength_;
  unsigned maxLength_;
  std::deque<Priced> priced_;
};

} // namespace lanewise::vectorize
