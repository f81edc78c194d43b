// Lowers one stage: a loop whose body is one step of the source plan.
//
// Recipes with effects are lowered in the order of the schedule. Speculatable ones are lowered when
// something asks for them, so a technique that sees through an expression leaves no trace of it.
#pragma once

#include "vectorize/analysis/shapes.hpp"
#include "vectorize/loop/lower/lowering.hpp"

#include <functional>

namespace lanewise::vectorize {

class QuietLanes;

/// The loop's state between iterations.
struct Progress {
  /// How many iterations have run.
  Recipe *done;
  /// For each of the source's carried values. An induction's entry means nothing.
  Recipes state;
};

/// The value of a source induction in the given iteration.
Recipe *inductionAt(Lowered &lowered, const Recipe *induction, Recipe *iteration);

/// Whether `Stage::keepsRows` would make a difference.
bool hasRowsToKeep(const LoopPlan &source);

/// Whether `Stage::testsMasks` would make a difference.
bool hasMasksToTest(const LoopPlan &source);

/// Whether `Stage::estimatesRoots` or `Stage::estimatesQuotients` would make a difference.
bool hasRootsToEstimate(const LoopPlan &source);
bool hasQuotientsToEstimate(const LoopPlan &source);

class Step {
public:
  Step(Lowered &lowered, const Stage &stage, Progress start);
  ~Step();

  /// Builds the loop, which runs at least once and stops short of iteration `end`.
  Progress lowerStage(Recipe *end, bool runsOnce);
  void lowerBody(Recipe *region);

  Recipe *loop() const { return loop_; }
  /// Whether the stage, if it finds an exit, leaves no iteration ahead of that one undone.
  bool stopsAtExit() const { return stopsAtExit_; }
  /// The iteration of lane zero.
  Recipe *iteration() const { return iteration_; }
  /// The first iteration that the stage runs.
  Recipe *firstIteration() const { return start_.done; }
  unsigned lanes() const { return width * parts; }
  /// The lanes of a source vector follow each other, with no further structure.
  llvm::Type *vectorType(llvm::Type *lane) const;
  void note(std::string_view technique, const Recipe *witness) { lowered.note(technique, witness); }
  Recipes eachPart(llvm::function_ref<Recipe *(unsigned)> build) const;

  // The values of source recipes. Lanes are counted across parts.

  /// Stands for a part where a value is the same in all lanes.
  static constexpr unsigned uniformPart = ~0U;

  /// Null unless the value is defined already, and in scope.
  Recipe *known(const Recipe *recipe, unsigned part) const;
  Recipe *uniform(Recipe *recipe);
  Recipe *vector(Recipe *recipe, unsigned part);
  Recipes vectors(Recipe *recipe);
  Recipe *lane(Recipe *recipe, unsigned lane);
  /// The sum of all of an address but `omitted`, in one lane.
  Recipe *addressIn(const Address &address, unsigned lane, const Address::Term *omitted = nullptr);

  void define(const Recipe *recipe, llvm::ArrayRef<Recipe *> vectors);
  void defineUniform(const Recipe *recipe, Recipe *value);
  void defineLanes(const Recipe *recipe, llvm::ArrayRef<Recipe *> scalars);
  /// Where a value is in one part of some records that lie side by side.
  struct Rows {
    Recipe *whole = nullptr;
    /// The position in `whole` of each lane.
    llvm::SmallVector<int, 0> positions;
  };
  void defineRows(const Recipe *field, unsigned part, Rows rows) {
    rows_[{field, part}] = std::move(rows);
  }
  /// Null unless they are at hand.
  const Rows *rowsOf(const Recipe *field, unsigned part) const;
  /// The scalar that a counting scan holds ahead of each part.
  void defineCounts(const Recipe *scan, Recipes counts) { counts_[scan] = std::move(counts); }
  Recipe *countBefore(const Recipe *scan, unsigned part) const { return counts_.at(scan)[part]; }

  // Masks. Null is all lanes.

  /// The lanes that run the current region and are in the source mask. In a region, some lane is
  /// always active.
  Recipe *active(unsigned part, Recipe *mask = nullptr);
  /// The lanes that run a region of the source: the current one, or one around it.
  Recipe *activeIn(const Recipe *region, unsigned part) const;
  /// Runs `build` with these as the active lanes of an inner loop of the source.
  void withActive(const Recipe *loop, Recipes masks, llvm::function_ref<void()> build);
  /// In a masked stage, the lanes of its loop that are active are those from one to the other. Both
  /// are null in other stages.
  Recipe *activeBegin() const { return activeBegin_; }
  Recipe *activeEnd() const { return activeEnd_; }
  /// Whether an exit may switch lanes off in the course of a step.
  bool mayShrink() const { return isMasked && !source.breaks().empty(); }
  /// The mask of the first `count` lanes of a vector; `count` is at most its width.
  Recipe *firstLanes(Recipe *count, unsigned lanes);
  /// Runs `lower` behind a branch if the recipe's mask is uniform, and otherwise hands it the mask.
  Recipes branchOnUniformMask(const Recipe *recipe, llvm::ArrayRef<Recipe *> otherwise,
                              llvm::function_ref<Recipes(Recipe *)> lower);
  /// Whether any active lane is in the source mask.
  Recipe *anyActive(Recipe *mask);

  // In mask_tests.cpp. Unless the stage tests masks, these only call `lower`.

  /// Builds an operand of a source select, behind a branch if that saves much when no lane takes
  /// it.
  Recipe *operandOf(const Recipe *recipe, unsigned index, unsigned part,
                    llvm::ArrayRef<Recipe *> earlier, llvm::function_ref<Recipe *()> lower);
  /// Skips `lower` whenever no lane is in the source mask.
  Recipes unlessEmpty(Recipe *mask, llvm::ArrayRef<Recipe *> otherwise,
                      llvm::function_ref<Recipes()> lower);
  /// Skips `lower` whenever no lane is set, and hands it a null mask whenever all are.
  void unlessFull(Recipe *mask, llvm::function_ref<void(Recipe *)> lower);

  // Values that are carried from step to step.

  /// The scalar that a source cycle holds when the stage starts.
  Recipe *initial(const Recipe *cycle) const;
  /// A phi of the stage's loop. The caller adds its next value as an operand. The builder places an
  /// `initial` that does not depend on the step ahead of the loop.
  Recipe *carry(Recipe *initial) { return build.phi(loop_, initial); }
  /// Runs `action` at the end of the step, when exits have had their effect on the active lanes.
  void atEnd(std::function<void()> action) { atEnd_.push_back(std::move(action)); }
  /// For use at the end of the step.
  Recipe *lastActive(llvm::ArrayRef<Recipe *> vectors);
  /// `finish` runs after the loop, and gives the scalar that the source cycle then holds.
  void finishWith(const Recipe *cycle, std::function<Recipe *()> finish);
  /// Runs `action` after the loop.
  void afterLoop(std::function<void()> action) { afterLoop_.push_back(std::move(action)); }
  /// For use after the loop, where one action finishes several cycles.
  void setFinal(const Recipe *cycle, Recipe *value) { finalValues_[cycle] = value; }
  /// For use after the loop: what a phi holds after the steps that were completed.
  Recipe *after(Recipe *phi);
  Recipes after(llvm::ArrayRef<Recipe *> phis);

  Lowered &lowered;
  const LoopPlan &source;
  const TargetDescription &target;
  Builder &build;
  const unsigned width;
  const unsigned parts;
  const bool isMasked;
  const bool keepsRows;
  const bool keepsRecords;
  const bool testsMasks;
  const bool estimatesRoots;
  const bool estimatesQuotients;
  const std::unique_ptr<QuietLanes> quiet;

private:
  Recipe *widen(Recipe *recipe, unsigned part);
  Recipe *widenInduction(const Recipe *induction, unsigned part);
  void lowerEffect(Recipe *recipe);

  // In partial_step.cpp.
  void startPartialStep(Recipe *end, bool reachesEnd);

  // In mask_tests.cpp.
  Recipes whenLanes(Recipe *condition, llvm::ArrayRef<Recipe *> otherwise, ByOdds<double> chances,
                    llvm::function_ref<Recipes()> lower);
  /// Lowers the effects from `first` on that its mask governs, behind one test of that mask.
  /// Returns the last of them, or null if it has done nothing.
  const Recipe *lowerBehindTest(Recipe *first);

  // In stage.cpp.
  void stopIfNoneActive();
  void addExit(Recipe *exit);
  void testExits();

  bool isHead_;
  Progress start_;
  Recipe *loop_ = nullptr;
  /// The iterations done before this step.
  Recipe *done_ = nullptr;
  Recipe *iteration_ = nullptr;
  Recipes active_;
  /// For each region around the current one, its active lanes.
  llvm::DenseMap<const Recipe *, Recipes> outerActive_;
  /// The float flags at the start of the step, if an exit must put them back.
  Recipe *floatFlags_ = nullptr;
  Recipe *activeBegin_ = nullptr;
  Recipe *activeEnd_ = nullptr;

  /// The lanes that take an exit that is not tested yet.
  Recipes exiting_;
  /// Breaks ahead of the one that ends a complete step.
  unsigned earlyBreaks_ = 0;
  bool stopsAtExit_ = false;
  /// In a masked stage: whether some lane has left. In another: the last test's lanes, as bits.
  Recipe *exited_ = nullptr;

  llvm::DenseMap<std::pair<const Recipe *, unsigned>, Recipe *> values_;
  llvm::DenseMap<std::pair<const Recipe *, unsigned>, Rows> rows_;
  llvm::DenseMap<const Recipe *, Recipes> scalars_;
  llvm::DenseMap<const Recipe *, Recipes> counts_;
  /// (iteration + lane) * step, by step.
  llvm::DenseMap<const Recipe *, Recipe *> multiples_;
  std::vector<std::function<void()>> atEnd_;
  std::vector<std::function<void()>> afterLoop_;
  llvm::DenseMap<const Recipe *, Recipe *> finalValues_;
  llvm::DenseMap<const Recipe *, Recipe *> results_;
};

} // namespace lanewise::vectorize
