// Prices the ways to run one loop, and proposes the best vector code.
#pragma once

#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/loop/candidate_cost.hpp"

namespace lanewise::vectorize {

struct Request {
  bool assumesUnitStrides = true;
  /// If not zero, the vector code is only for inner loops shorter than this.
  unsigned innerLimit = 0;
  /// The length of the innermost loops in it, if they have none that is known.
  unsigned innerLength() const { return innerLimit ? shortLength : usualLength; }
};

/// A lowered candidate, which is priced when that is first asked for.
struct Trial {
  const VectorCost &cost() const {
    if (!price)
      price = std::make_unique<VectorCost>(*lowered, mayCombine);
    return *price;
  }

  std::unique_ptr<Lowered> lowered;
  mutable bool mayCombine = true;
  mutable std::unique_ptr<VectorCost> price;
};

/// Scalar code for a loop, packed or not.
struct ScalarCost {
  ScalarCost() = default;
  ScalarCost(llvm::Loop &loop, const Analyses &analyses);

  /// With the loops in it as scalar code too.
  double cyclesFor(double length, Odds odds, unsigned innerLength) const;
  double steadyCycles(Odds odds, unsigned innerLength) const;

  /// Without the loops in it.
  ByOdds<Pace> pace;
  bool isPacked = false;
  const llvm::Loop *loop = nullptr;
  llvm::ScalarEvolution *evolution = nullptr;
  std::vector<ScalarCost> inner;
};

struct Proposal {
  /// For the whole loop, with what the vector code leaves to scalar code.
  double cyclesFor(unsigned length, Odds odds, unsigned innerLength) const;

  ScalarCost scalar;
  /// Both are null if there is a verdict.
  std::unique_ptr<LoopPlan> source;
  Trial vector;
  std::optional<Verdict> verdict;
  /// Whether the user asked for this loop, whatever its cost.
  bool isRequested = false;
  /// For one iteration of a long loop, at even odds.
  double steadyCycles = 0;
  /// The plan after analysis, under `LoopOptions::describePlans`.
  std::string plan;
  std::string planGraph;
};

/// Leaves the IR as it is. `inner` has the costs of any loops in it whose bodies may be packed.
Proposal proposeFor(llvm::Loop &loop, const Analyses &analyses, const Request &request,
                    llvm::ArrayRef<const ScalarCost *> inner = {});

} // namespace lanewise::vectorize
