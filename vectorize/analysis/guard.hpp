// Builds the run-time test of a list of assumptions.
#pragma once

#include "vectorize/loop/assumption.hpp"
#include "vectorize/plan/builder.hpp"

#include <llvm/ADT/SmallPtrSet.h>

#include <climits>

namespace llvm {
class BasicBlock;
class DebugLoc;
class Loop;
class ScalarEvolution;
} // namespace llvm

namespace lanewise::vectorize {

class Guard {
public:
  /// `lanes` is how many neighbouring iterations may change their order; by default all of them.
  explicit Guard(Builder &build, unsigned lanes = UINT_MAX) : build_(build), lanes_(lanes) {}

  /// Adds those assumptions that do not depend on which iterations run. If their conditions are
  /// recipes of another plan, `translate` gives those of the builder's. A loop of few `iterations`
  /// reorders no more than those.
  void addFixed(llvm::ArrayRef<Assumption> assumptions,
                llvm::function_ref<Recipe *(Recipe *)> translate = nullptr,
                Recipe *iterations = nullptr);
  /// Adds the others, for the iterations from `first` up to `end`, of which there is at least one.
  void addRanged(llvm::ArrayRef<Assumption> assumptions, Recipe *first, Recipe *end);

  /// True if all that were added hold, and null if there are none. It is never poison.
  Recipe *holds() const { return holds_; }
  /// Those of the tests that are left to run time.
  llvm::ArrayRef<std::string_view> techniques() const { return techniques_; }

private:
  void require(Recipe *condition, std::string_view technique);

  Builder &build_;
  unsigned lanes_;
  Recipe *holds_ = nullptr;
  llvm::SmallPtrSet<const Recipe *, 8> tests_;
  llvm::SmallVector<std::string_view> techniques_;
};

/// For a loop of so many iterations in a nest: a number that is positive unless each `Apart` and
/// `Distant` holds in all its runs by the loop around it. Null unless that would spare work.
const llvm::SCEV *overlapOfAllRows(llvm::ArrayRef<Assumption> assumptions, const llvm::Loop &loop,
                                   const llvm::SCEV *iterations, unsigned lanes,
                                   llvm::ScalarEvolution &evolution);

/// The guard as IR in the loop's preheader, for this many iterations in any order. If the
/// footprints cover them all, that may be null.
llvm::Value *emitGuard(llvm::ArrayRef<Assumption> assumptions, const llvm::Loop &loop,
                       const llvm::SCEV *iterations, llvm::ScalarEvolution &evolution);
/// The same at the end of any block.
llvm::Value *emitGuard(llvm::ArrayRef<Assumption> assumptions, llvm::BasicBlock &block,
                       const llvm::DebugLoc &location, const llvm::SCEV *iterations,
                       llvm::ScalarEvolution &evolution);

} // namespace lanewise::vectorize
