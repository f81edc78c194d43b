// The prices of the ways to run a loop that are not in the IR yet. Each is that of the very
// instructions which would be left once the negator and the shuffle combiner had run.
#pragma once

#include "vectorize/cost/pace.hpp"
#include "vectorize/loop/lower/lowering.hpp"

namespace lanewise::vectorize {

struct Emitted;

class VectorCost {
public:
  /// `mayCombine` is cleared if the shuffle combiner finds little to gain in the loops, so that the
  /// next candidates of the same layout are spared the search.
  VectorCost(const Lowered &lowered, bool &mayCombine);

  /// Cycles for the region each time that it is reached, at the present frequencies of the loops
  /// in it. Source loops of unknown length run `innerLength` times.
  double cyclesOf(const Recipe *region, Odds odds, unsigned innerLength) const;
  /// The same for one of very many passes through a loop.
  double steadyCyclesOf(const Recipe *loop, Odds odds, unsigned innerLength) const;
  /// The size of the code for a loop.
  double instructionsIn(const Recipe *loop) const;

  /// Whether a loop only computes, lane by lane and in whole registers. Narrower ones cannot gain.
  bool isPlain(const Recipe *loop) const;

private:
  /// A region that is or holds a loop, with all the other regions in it.
  struct Region {
    ByOdds<Pace> pace;
    llvm::SmallVector<const Recipe *, 2> inner;
    double instructions = 0;
    bool isPlain = true;
  };

  void addUp(const llvm::Function &function, const Emitted &code);
  /// How much of a misprediction the branch into a region costs, which is entered this often.
  double surprisesOf(const Recipe *region, Odds odds, double frequency) const;
  double frequencyOf(const Recipe *region, Odds odds, unsigned innerLength = 0) const;
  double innerCyclesOf(const Recipe *region, Odds odds, unsigned innerLength) const;

  const Lowered &lowered_;
  llvm::DenseMap<const Recipe *, Region> regions_;
};

} // namespace lanewise::vectorize
