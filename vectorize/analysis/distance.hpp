// The dependence test, for the loop vectorizer and for the transforms of nests.
#pragma once

#include "vectorize/analysis/affine.hpp"
#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/Analysis/AliasAnalysis.h>

namespace lanewise::vectorize {

/// The bytes that an access touches each time it runs.
struct Reach {
  Affine address;
  const llvm::SCEV *bytes;
};

/// Whenever two accesses meet, a loop's counter is from `low` to `high` higher at the second,
/// whatever the other counters are.
struct Distance {
  static constexpr Distance never() { return {1, 0}; }
  bool isEmpty() const { return low > high; }

  std::int64_t low;
  std::int64_t high;
};

/// For two accesses to one object, and any loop of the nest. With a null loop, the distance is
/// empty or unbounded. Adds the assumptions that an answer rests on.
std::optional<Distance> distanceIn(const llvm::Loop *loop, const Reach &first, const Reach &second,
                                   const AffineAnalysis &nest,
                                   std::vector<Assumption> &assumptions);

/// Whether one lies below the other in all iterations, with no test at run time.
bool areDisjoint(const Footprint &first, const Footprint &second, llvm::ScalarEvolution &evolution);

/// Alias analysis between any two iterations of a loop.
class AliasTest {
public:
  AliasTest(const llvm::Loop &loop, llvm::AAResults &aliases, llvm::ScalarEvolution &evolution);

  /// Whether the accesses at these pointers, of which one writes, are to different objects.
  bool areApart(const llvm::Instruction &first, const llvm::SCEV *firstPointer,
                const llvm::Instruction &second, const llvm::SCEV *secondPointer);

private:
  llvm::ScalarEvolution &evolution_;
  llvm::BatchAAResults aliases_;
  LastingTags tags_;
};

/// Widens one of `known` to cover `added`, if they differ only by small constants.
bool mergeInto(llvm::MutableArrayRef<assume::Apart> known, const assume::Apart &added,
               llvm::ScalarEvolution &evolution);

/// Further apart than this, other data may well lie between two accesses.
inline constexpr std::int64_t maxMergedGap = 256;

} // namespace lanewise::vectorize
