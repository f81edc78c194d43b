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
#include <memory>
#include <optional>
#include <vector>

namespace llvm {
class PHINode;
} // namespace llvm

namespace lanewise::vectorize {

class Stretch;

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

/// A value of the scalar loop, and the recipe that holds it between iterations.
struct Carried {
  /// Null if the scalar loop keeps the value in memory.
  llvm::PHINode *phi;
  Recipe *recipe;
  /// The value ahead of the first iteration. If this is a load, it must wait for the guards.
  Recipe *initial;
  View view;
};

/// An access whose address moves by one record in just those iterations that are in `mask()`.
struct Packing {
  /// Not kept here, since later transforms replace it.
  Recipe *mask() const { return counter->mask(); }
  bool descends() const { return stride < 0; }

  /// The scan that counts them.
  Recipe *counter;
  /// The first address, as an integer, and the bytes from each to the next.
  const llvm::SCEV *start;
  std::int64_t stride;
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

/// The store that wrote what a load reads, so many iterations earlier.
struct Forwarding {
  Recipe *store;
  unsigned distance;
};

/// What is known about a load or a store.
struct Access {
  const llvm::SCEV *pointer;
  unsigned bytes;
  std::optional<Affine> affine;
  std::optional<Packing> packing;
  std::optional<Ring> ring;
  std::optional<Footprint> footprint;
  std::optional<Forwarding> forwarding;
  /// Index into `LoopPlan::groups`.
  std::optional<unsigned> group;
  /// Whether the order of this and some other access matters, even when all assumptions hold.
  bool hasDependence = false;
  /// For a load: only a `Pick` uses it, so it runs once, after the loop, for the winner.
  bool isDeferred = false;
  /// A register has taken its place. It stays only until the dependence test has seen it.
  bool isReplaced = false;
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
  /// Index into `LoopPlan::carried`.
  size_t carried;
  llvm::Instruction *origin;
  /// Whether the source may make no store, in which case the value stays what it was.
  bool onlyIfChanged = false;
};

struct LoopPlan {
  /// In a `Break`'s code: it is no exit of the source. It hands the rest of the loop to scalar code
  /// when the data is of a kind that the plan does not handle.
  static constexpr unsigned bailOut = 1;

  LoopPlan(llvm::Loop &loop, const Analyses &analyses);
  LoopPlan(const LoopPlan &) = delete;
  LoopPlan &operator=(const LoopPlan &) = delete;
  ~LoopPlan();

  /// Erases what neither a store, an exit nor a carried value needs.
  void prune();
  /// Drops the erased recipes from `accesses`. Dependences that are found already need them.
  void forgetErased();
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
  /// Names a transform in the report.
  void credit(std::string_view technique);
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

  /// Null unless the plan is reshaped.
  std::unique_ptr<Stretch> stretch;
  /// Invariant numbers of iterations, none of which vector code may exceed.
  Recipes limits;
  /// Whether the source computes with vectors. Each of those is one wide lane.
  bool hasWideLanes = false;
  /// How many iterations of the plan make one of the scalar loop.
  unsigned fields = 1;
  llvm::SmallVector<std::string_view, 2> techniques;

  std::vector<Carried> carried;
  llvm::MapVector<Recipe *, Access> accesses;
  std::vector<Group> groups;
  std::vector<Stream> streams;
  std::vector<FinalStore> finalStores;
  /// Indices into `carried`. If one of these ends as NaN, the vector code counts for nothing.
  llvm::SmallVector<size_t, 2> witnesses;
  std::vector<Assumption> assumptions;
  /// Those about an initial value that is loaded once the others are known to hold.
  std::vector<Assumption> lateAssumptions;

  /// Cycles that run lane by lane. Each is contiguous in `body`, with its phis first.
  std::vector<Recipes> serialCycles;
  llvm::DenseMap<const Recipe *, unsigned> serialCycleOf;
  /// Why, for the user, should the plan turn out slower than scalar code.
  std::optional<Verdict> obstacle;

  /// The most iterations that one step may cover.
  unsigned maxLanes = LoopOptions::maxWidth * LoopOptions::maxInterleave;
  /// The loads that read a store back, and how many iterations later.
  llvm::SmallVector<std::pair<const Recipe *, unsigned>, 2> reloads;
};

} // namespace lanewise::vectorize
