// The plan of a nest in which every loop is counted, and every access is made in every iteration.
//
// A loop's operands are its counter and the ends of its range, and it has no `Break`. An address is
// a chain of offsets, one for each counter. Only *statements* have an order: loops, stores, block
// moves, and loads from arrays that the nest writes. Every other value floats, whatever region it
// is in. So a nest is perfect whenever its stores are all in one loop.
#pragma once

#include "vectorize/analysis/distance.hpp"
#include "vectorize/loop/loop_plan.hpp"

#include <llvm/ADT/SetVector.h>

namespace lanewise::vectorize::nest {

using Statements = llvm::ArrayRef<Recipe *>;

class Nest {
public:
  Nest(llvm::Loop &root, const Analyses &analyses)
      : source(root, analyses), affine_(analyses.evolution, root) {}

  // import.cpp

  /// Leaves the IR as it is. False unless every loop is counted, every address is affine, and no
  /// value is used after the nest. A nest that is not to be replaced may have masks and results.
  bool import(bool isReplaced = true);
  const llvm::SCEV *lengthOf(const Recipe *loop) const { return lengths_.at(&sourceOf(loop)); }
  llvm::Loop &sourceOf(const Recipe *loop) const;
  /// That the product of these loops' greatest lengths is no less than `iterations`.
  Assumption atLeast(llvm::ArrayRef<Recipe *> loops, unsigned iterations) const;

  // dependences.cpp and triangle_dependences.cpp. A query may add to the plan's assumptions.

  /// Assumes that different arrays are apart, where alias analysis cannot tell. False if that takes
  /// too many tests.
  bool separateArrays();
  /// Accesses to different arrays never meet, unless both are loads.
  unsigned arrayOf(const Recipe *access) const { return touchesOf(access).front().array; }
  unsigned arrays() const { return arrays_.size(); }
  /// Whether two statements may touch the same byte, and one of them write it.
  bool mayMeet(const Recipe *first, const Recipe *second);
  /// Whenever they do, the loop's counter is this much higher at the second.
  std::optional<std::int64_t> distanceOf(const Recipe *first, const Recipe *second,
                                         const Recipe *loop);
  /// How many bytes the second access is past the first in every iteration, if that is a constant.
  std::optional<std::int64_t> offsetOf(const Recipe *first, const Recipe *second) const;
  /// Whether the first access can reach no more of the second's elements than the lowest, or else
  /// the highest.
  bool meetsOnlyAtEdge(const Recipe *edge, const Recipe *walk, bool isLow) const;
  /// For a load in a triangle: whether its columns below j + `bound` are clear of what the store
  /// writes from row j on.
  bool trails(const Recipe *load, const Recipe *store, const Recipe *columns, std::int64_t bound);
  /// Whether `holds` is true of each pair that may meet, one from each body.
  bool allDependences(Statements first, Statements second,
                      llvm::function_ref<bool(const Recipe *, const Recipe *)> holds);
  /// Whether the two bodies depend on each other only at equal values of the loop's counter.
  bool keepInStep(Statements first, Statements second, const Recipe *loop);
  /// Each iteration of a parallel loop has memory of its own. So the loop may be split, tiled,
  /// jammed and moved past any other, as long as each iteration keeps the order of its own work.
  bool isParallel(const Recipe *loop, Statements body) { return keepInStep(body, body, loop); }

  // promote.cpp

  /// Keeps in a register each element that a loop in the region updates over and over.
  void promote(Recipe *region);

  LoopPlan source;
  /// Whether a dependence has ruled out a better order.
  bool isHeldBack = false;
  /// Whether an answer rests on the shape of a triangle, which the loop vectorizer cannot see.
  bool hasMirrors = false;

private:
  struct Touch {
    Reach reach;
    unsigned array;
    bool writes;
  };
  friend class Counting;

  llvm::ArrayRef<Touch> touchesOf(const Recipe *statement) const;
  bool areMirrored(const Reach &first, const Reach &second);
  bool areDisjoint(const Reach &first, const Reach &second) const;
  std::optional<Distance> test(const Recipe *first, const Recipe *second, const llvm::Loop *loop);

  AffineAnalysis affine_;
  llvm::DenseMap<const llvm::Loop *, const llvm::SCEV *> lengths_;
  /// For each inner loop of a triangle: the outer one, and the least and the greatest amount by
  /// which its counter exceeds that one's.
  struct Triangle {
    const llvm::Loop *outer;
    std::int64_t least;
    std::int64_t most;
  };
  llvm::MapVector<const llvm::Loop *, Triangle> triangles_;
  /// By origin, so that the copies of a statement share them.
  llvm::MapVector<const llvm::Instruction *, llvm::SmallVector<Touch, 1>> touches_;
  llvm::DenseMap<const llvm::SCEV *, unsigned> arrays_;
  llvm::DenseMap<std::tuple<const void *, const void *, const void *>, std::optional<Distance>>
      distances_;
};

// Loops. A counter is a live-in without a value, which the copies of a loop share.

inline Recipe *counterOf(const Recipe *loop) { return loop->operand(0); }
inline Recipe *firstOf(const Recipe *loop) { return loop->operand(1); }
inline Recipe *endOf(const Recipe *loop) { return loop->operand(2); }
Recipes phisOf(Recipe *loop);
inline llvm::ArrayRef<Recipe *> resultsOf(const Recipe *loop) { return loop->users(); }
std::optional<std::int64_t> knownCountOf(const Recipe *loop);
inline bool isShorterThan(const Recipe *loop, unsigned count) {
  return knownCountOf(loop).value_or(count) < count;
}
/// Whether the range of `loop` changes with the counter of `outer`.
bool rangeFollows(const Recipe *loop, const Recipe *outer);

// Statements and values.

Recipes statementsOf(Recipe *region);
/// The statements of a body and of all bodies inside it, in order.
Recipes statementsIn(Statements body);
Recipes statementsIn(Statements body, Op op);
/// The recipes and all that they use or hold, short of what is behind those that `stops` picks. Of
/// an address, that is just its counters.
llvm::SetVector<Recipe *> reachedFrom(llvm::ArrayRef<Recipe *> recipes,
                                      llvm::function_ref<bool(const Recipe *)> stops = nullptr);
/// What the iterations of a loop use, short of the initial values of its phis.
llvm::SetVector<Recipe *> usedBy(Recipe *loop);
/// What an innermost loop does in each iteration: its accesses and operations.
Recipes workOf(Recipe *loop);
/// Whether it is an operation that may trap, or takes several vector instructions.
bool isCostly(const Recipe *recipe);

// Accesses.

inline bool isAccess(const Recipe *recipe) { return recipe->is(Op::Load) || recipe->is(Op::Store); }
inline unsigned bytesOf(const Recipe *recipe) { return recipe->data()->bits() / 8; }
Recipes accessesIn(Statements body);

enum class Stride : std::uint8_t { None, Unit, Other };

Stride strideOf(const Recipe *access, const Recipe *loop);
/// The stride in bytes, if it is a constant.
std::optional<std::int64_t> signedStrideOf(const Recipe *access, const Recipe *loop);
/// The same without its sign.
std::optional<std::int64_t> knownStrideOf(const Recipe *access, const Recipe *loop);

} // namespace lanewise::vectorize::nest
