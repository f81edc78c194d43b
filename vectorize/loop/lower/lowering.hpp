// Lowering makes vector code of a loop's plan, for one choice of widths.
#pragma once

#include "vectorize/cost/pace.hpp"
#include "vectorize/loop/loop_plan.hpp"

#include <memory>

namespace lanewise::vectorize {

/// One vector loop. Each of its steps covers `parts` vectors of `width` iterations.
struct Stage {
  unsigned width;
  unsigned parts = 1;
  /// Whether its last step may be partial. Otherwise it leaves that to the next stage.
  bool masked = false;
  /// Whether the fields of records are computed as they lie in memory, side by side.
  bool keepsRows = false;
  /// Whether a record of up to eight bytes is one lane, whose fields are masks and shifts.
  bool keepsRecords = false;
  /// Whether it tests masks, to skip work that no lane needs and masks that all lanes pass.
  bool testsMasks = false;
  /// Whether square roots and quotients come from estimates, in place of the divider.
  bool estimatesRoots = false;
  bool estimatesQuotients = false;
  /// Whether this is a partial step that whole ones follow.
  bool isHead = false;

  unsigned lanes() const { return width * parts; }
  /// Whether it leaves nothing over.
  bool isTotal() const { return masked || lanes() == 1; }
  bool operator==(const Stage &) const = default;
};

struct Candidate {
  /// Widest first. The scalar loop takes what the last one leaves.
  llvm::SmallVector<Stage, 3> stages;
  /// Shorter loops go straight to the scalar loop.
  unsigned minimumIterations = 1;
  /// If not null, a long loop starts with the iterations that align this access.
  const Access *alignedAccess = nullptr;
};

/// The plan yields whether the loop is finished, and then the value of each carried phi. A stretch
/// that repeats also yields how many of its iterations are done, and how many are not.
class Lowered {
public:
  Lowered(const LoopPlan &source, Candidate candidate);

  /// The lowered form of a recipe that the loop does not change.
  Recipe *invariant(Recipe *recipe);
  /// Credits a technique, if `witness` is still there once the plan is pruned.
  void note(std::string_view technique, const Recipe *witness) {
    notes_.emplace_back(technique, witness);
  }
  std::vector<std::string> techniques() const;

  /// Sets the frequency of each stage for a loop of this length, and returns how many iterations
  /// are left to the scalar loop.
  unsigned expect(unsigned iterations);

  const LoopPlan &source;
  const TargetDescription &target;
  Candidate candidate;
  Plan plan;
  Builder build;
  /// How many iterations vector code may run, or null for no bound.
  Recipe *end = nullptr;
  /// Each stage's loop; null if it cannot run.
  Recipes stageLoops;
  /// How often the branches on whole masks are taken.
  llvm::DenseMap<const Recipe *, ByOdds<double>> chances;
  /// False if the guard can never pass.
  bool canRun = true;

private:
  llvm::DenseMap<const Recipe *, Recipe *> invariants_;
  std::vector<std::pair<std::string_view, const Recipe *>> notes_;
};

std::unique_ptr<Lowered> lowerLoop(const LoopPlan &source, const Candidate &candidate);

} // namespace lanewise::vectorize
