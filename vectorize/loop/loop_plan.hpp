// The plan of one scalar loop, and what the stages learn about it. Nothing here depends on a width.
//
// Lane k of a vector stands for iteration i + k of this loop. Loops inside it stay loops, so inner-
// and outer-loop vectorization differ only in which loop is imported.
#pragma once

#include "vectorize/analysis/affine.hpp"
#include "vectorize/loop/analyses.hpp"
#include "vectorize/loop/assumption.hpp"
#include "vectorize/loop/refused.hpp"
#include "vectorize/plan/builder.hpp"

#include <llvm/ADT/MapVector.h>

#include <functional>
#include <optional>
#include <vector>

namespace llvm {
class PHINode;
} // namespace llvm

namespace lanewise::vectorize {

/// How a value follows from a cycle's, as a moving pointer does from a sum of bytes.
struct View {
  Recipe *of(Builder &build, Recipe *state) const {
    return compute ? compute(build, state, fixed) : state;
  }

  /// What else it needs. The loop changes none of these.
  Recipes fixed;
  /// Empty for the cycle's value as it is.
  std::function<Recipe *(Builder &, Recipe *state, llvm::ArrayRef<Recipe *> fixed)> compute;
};

/// A phi of the scalar loop, and the recipe that holds its value between iterations.
struct Carried {
  llvm::PHINode *phi;
  Recipe *recipe;
  View view;
};

/// An access whose address moves by one element in just those iterations that are in `mask()`.
struct Packing {
  /// Not kept here, since later transforms replace it.
  Recipe *mask() const { return counter->mask(); }

  /// The scan that counts them.
  Recipe *counter;
  bool descends;
};

/// An access to element `counter % period` of an array. The counter is an induction that goes up by
/// one and does not wrap, and the period is between 1 and 2^31.
struct Ring {
  Recipe *counter;
  Recipe *period;
};

/// Accesses of one stride that lowering turns into whole vectors and shuffles.
struct Group {
  /// The member at whose place all of them run.
  Recipe *leader;
  /// By element, from the lowest address; null for a gap.
  llvm::SmallVector<Recipe *, 4> members;
};

/// What is known about a load or a store.
struct Access {
  const llvm::SCEV *pointer;
  unsigned bytes;
  std::optional<Affine> affine;
  std::optional<Packing> packing;
  std::optional<Ring> ring;
  std::optional<Footprint> footprint;
  /// Index into `LoopPlan::groups`.
  std::optional<unsigned> group;
  /// Whether the order of this and some other access matters, even when all assumptions hold.
  bool hasDependence = false;
  /// For a load: only a `Pick` uses it, so it runs once, after the loop, for the winner.
  bool isDeferred = false;
};

/// A load that runs ahead of an exit. In iteration i, scalar code that gets there reads `bytes` at
/// start + i * stride, and may go on to read up to `span` bytes from there.
struct Stream {
  const llvm::SCEV *start;
  std::int64_t stride;
  unsigned bytes;
  const llvm::SCEV *span;
};

/// A store to a fixed address, made once after the last iteration.
struct FinalStore {
  Recipe *address;
  /// A carried recipe.
  Recipe *value;
  llvm::Instruction *origin;
};

struct LoopPlan {
  /// In a `Break`'s code: it is no exit of the source. It hands the rest of the loop to scalar code
  /// when the data is of a kind that the plan does not handle.
  static constexpr unsigned bailOut = 1;

  LoopPlan(llvm::Loop &loop, const Analyses &analyses);

  /// Erases what neither a store, an exit nor a carried value needs.
  void prune();
  /// The recipe directly in `body` that holds this one, or this one itself.
  Recipe *outermost(Recipe *recipe) const;
  /// Whether the value is the same throughout the loop.
  bool isInvariant(const Recipe *recipe) const { return !recipe->isInside(body); }
  const Access &accessOf(const Recipe *recipe) const {
    return accesses.find(const_cast<Recipe *>(recipe))->second;
  }
  /// The scalar evolution of a simple invariant, or null.
  const llvm::SCEV *expressionOf(const Recipe *recipe) const;
  /// Vector code is to run only if this invariant is true.
  void require(Recipe *condition, std::string_view technique);
  /// Replaces the uses of `recipe`, those in `carried` too.
  void replace(Recipe *recipe, Recipe *replacement);
  Recipes breaks() const;
  /// The breaks that are exits of the source.
  Recipes exits() const;

  llvm::Loop &loop;
  const Analyses &analyses;
  Plan plan;
  Builder builder;
  /// The loop's region. The root holds it, and ahead of it what the loop does not change.
  Recipe *body = nullptr;

  /// How many iterations vector code may run if no `Break` fires, or null for no bound. Exits that
  /// can be counted are in this number and have no `Break`.
  const llvm::SCEV *iterations = nullptr;
  /// Whether that is all of them, so that the scalar loop need not run. Otherwise it runs at least
  /// the last iteration, and so takes the exit and computes the values used after the loop.
  bool mayFinish = false;

  std::vector<Carried> carried;
  llvm::MapVector<Recipe *, Access> accesses;
  std::vector<Group> groups;
  std::vector<Stream> streams;
  std::vector<FinalStore> finalStores;
  std::vector<Assumption> assumptions;

  /// Cycles that run lane by lane. Each is contiguous in `body`, with its phis first.
  std::vector<Recipes> serialCycles;
  llvm::DenseMap<const Recipe *, unsigned> serialCycleOf;
  /// Why, for the user, should the plan turn out slower than scalar code.
  std::optional<Verdict> obstacle;

  /// The most iterations that one step may cover.
  unsigned maxLanes = LoopOptions::maxWidth * LoopOptions::maxInterleave;
  /// How many iterations after a store a load reads it back.
  llvm::SmallVector<unsigned, 2> reloadDistances;
};

} // namespace lanewise::vectorize
