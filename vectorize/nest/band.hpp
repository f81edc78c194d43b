// A band is a run of loops of which each holds just the next. This is what the schedules ask about
// one, and about the work inside it.
#pragma once

#include "vectorize/nest/nest.hpp"

namespace lanewise::vectorize::nest {

struct Band {
  /// Outermost first. They are empty copies, which a schedule may change once it is sure to apply.
  Nodes loops;
  Nodes body;
  /// Whether the body has become a loop that was outside some of the others.
  bool hasMovedSum = false;

  /// The innermost loops, as far out as they are parallel.
  Nodes parallelLoops() const;
  Nodes without(llvm::ArrayRef<Node *> others) const;
  /// Whether the range of `loop` is the same throughout the band.
  bool isFixed(const Node *loop) const;
  bool isRectangular() const;
};

enum class Stride : std::uint8_t { None, Unit, Other };

Stride strideOf(const Node *access, const Node *loop);
/// The stride in bytes without its sign, if it is a constant.
std::optional<std::int64_t> knownStrideOf(const Node *access, const Node *loop);
std::optional<std::int64_t> knownCountOf(const Node *loop);
bool isShorterThan(const Node *loop, unsigned count);
/// Whether the range of `loop` changes with the counter of `outer`.
bool rangeFollows(const Node *loop, const Node *outer);

Nodes accessesIn(llvm::ArrayRef<Node *> body);
Nodes innermostLoops(llvm::ArrayRef<Node *> body);
/// What an innermost loop does in each iteration: its accesses and operations.
Nodes workOf(const Node *loop);
/// What the iterations of a loop use, short of the initial values of its phis.
llvm::SetVector<Node *> usedBy(const Node *loop);

/// Whether an operation cannot trap, and takes about one vector instruction.
bool isCheap(const Node *operation);

/// How many neighbouring elements the loop vectorizer transposes at once.
unsigned tileColumnsOf(const Node *access);

} // namespace lanewise::vectorize::nest
