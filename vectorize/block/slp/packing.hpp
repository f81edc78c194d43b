// Grows the pack graph from its sinks.
#pragma once

#include "vectorize/block/slp/narrowing.hpp"
#include "vectorize/block/slp/pack.hpp"
#include "vectorize/block/slp/scheduler.hpp"

namespace lanewise::vectorize::slp {

/// What the parts of the vectorizer share while they work on one function.
struct Workspace {
  Draft &draft;
  Memory &memory;
  Scheduler &scheduler;
  Ranges &ranges;
  bool vectorMath;
  /// Work left, in lanes looked at and instructions walked past.
  long &budget;
};

/// Choices that are settled by trying them.
struct Strategy {
  /// How many lanes of a seed go in one sink; zero for all.
  unsigned slice = 0;
  /// Whether a pack of some of an operand's lanes keeps them in their places, with gaps between.
  bool leavesGaps = false;
  bool sumsPairs = false;
  unsigned narrowBits = 0;
  /// Whether an operand with few scalars shares its pack with those of other operands.
  bool pools = false;
};

/// Which of those choices came up.
struct Choices {
  bool gaps = false;
  bool pairs = false;
  bool pools = false;
};

/// Adds a sink that wants these scalars, of which some may be null.
Pack &addSink(PackGraph &graph, llvm::ArrayRef<llvm::Value *> scalars, bool isPinned);

/// Packs what the sinks want, then the operands of those packs, and so on.
Choices grow(PackGraph &graph, const Strategy &strategy, Workspace &work);

/// The factors of a 32-bit product, if both fit in 16 signed bits.
std::optional<std::pair<llvm::Value *, llvm::Value *>> shortFactors(llvm::Value *product,
                                                                    Ranges &ranges);

} // namespace lanewise::vectorize::slp
