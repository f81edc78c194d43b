// The ways to reorder a band: a run of loops of which each holds just the next.
#pragma once

#include "vectorize/nest/writer.hpp"

namespace lanewise::vectorize::nest {

struct Band {
  /// The innermost loops, as far out as they are parallel.
  Recipes parallelLoops(Nest &nest) const {
    const auto isSerial = [&](const Recipe *loop) { return !nest.isParallel(loop, body); };
    return {llvm::find_if(llvm::reverse(loops), isSerial).base(), loops.end()};
  }
  Recipes without(llvm::ArrayRef<Recipe *> others) const {
    return llvm::filter_to_vector<4>(
        loops, [&](const Recipe *loop) { return !llvm::is_contained(others, loop); });
  }
  /// Whether the range of `loop` is the same throughout the band.
  bool isFixed(const Recipe *loop) const {
    return llvm::none_of(loops, [&](const Recipe *outer) { return rangeFollows(loop, outer); });
  }
  bool isRectangular() const {
    return llvm::all_of(loops, [&](const Recipe *loop) { return isFixed(loop); });
  }
  /// Asks for the iterations of `lanes` to become lanes, and for all other loops to stay scalar.
  void request(Writer &out, const Recipe *lanes) const;

  /// Outermost first. Only their ranges count, and not their bodies.
  Recipes loops;
  Recipes body;
  /// Whether the body has become a loop that was outside some of the others.
  bool hasMovedSum = false;
};

/// Writes what replaces the band. Empty if the schedule does not apply.
using Schedule = std::function<void(Writer &)>;

// products.cpp
Schedule blockProduct(Nest &nest, const Band &band);

// columns.cpp
Schedule sweepColumns(Nest &nest, const Band &band);

// rows.cpp
Schedule transposeRows(Nest &nest, const Band &band);

/// Whether a value that the loop carries is rounded on its way to the next iteration.
bool carriesRoundedValue(Recipe *loop);

// triangles.cpp
/// Has the rows of a lower triangle take their early terms together. Returns whether it applies.
bool sumAhead(llvm::Loop &rows, const Analyses &analyses);

// wavefronts.cpp
Schedule skewRows(Nest &nest, const Band &band);

// interchange.cpp
Schedule interchange(Nest &nest, const Band &band);
/// The band with the loops that only accumulate moved into its body, if it has any.
std::optional<Band> withSumsInside(Nest &nest, const Band &band);
/// How many iterations of `along` to run at once, so that the loop vectorizer can transpose the
/// accesses that are scattered in `lanes`. Zero if it could not, or if there are none.
unsigned columnsFor(const Recipe *lanes, const Recipe *along, llvm::ArrayRef<Recipe *> work);

// partial_sums.cpp
/// Whether the body holds just one loop, which can stop and go on later. With `isRagged`, the loop
/// must also be safe to run where the source does not.
bool mayResume(Statements body, bool isRagged = false);
/// The bytes that a loop carries from one iteration to the next.
unsigned carriedBytesOf(Recipe *loop);
/// Writes the body for the present tile of its loop. Between tiles, what the loop carries waits in
/// buffers over `loops`. Where `isActive` is given and false, the body has no effect.
void writeResumed(Writer &out, Statements body, llvm::ArrayRef<Recipe *> loops,
                  Recipe *isActive = nullptr);

} // namespace lanewise::vectorize::nest
