// A loop nest as a tree of counted loops, in which reordering loops is a matter of moving nodes.
//
// Only what has an order is listed in a body: loops, branches, stores, and loads from arrays that
// the nest writes. Every other value floats: it is computed where it is first needed, outside the
// loops that do not change it. So a nest is perfect whenever its stores are all in one loop.
#pragma once

#include "vectorize/loop/analyses.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

#include <deque>
#include <functional>

namespace llvm {
class Loop;
class SCEV;
} // namespace llvm

namespace lanewise::vectorize::nest {

struct Node;
using Nodes = llvm::SmallVector<Node *, 4>;

/// start + the sum of step * counter. The nest changes neither the start nor the steps.
struct Index {
  struct Term {
    Node *counter;
    const llvm::SCEV *step;
    bool operator==(const Term &) const = default;
  };

  /// Null if the counter has no term.
  const llvm::SCEV *stepOf(const Node *counter) const;
  bool operator==(const Index &) const = default;

  const llvm::SCEV *start = nullptr;
  llvm::SmallVector<Term, 3> terms;
};

/// Where an access is in an array that the nest writes: a subscript for each dimension, and then
/// some bytes of the element.
struct Place {
  struct Subscript {
    std::int64_t offset = 0;
    /// Each with a sign.
    llvm::SmallVector<std::pair<Node *, int>, 1> counters;
  };

  llvm::SmallVector<Subscript, 3> subscripts;
  std::int64_t firstByte = 0;
};

/// What a loop tells the emitter and the loop vectorizer.
struct Traits {
  const llvm::Loop *source = nullptr;
  /// If set, the loop stands for this memset or memcpy, and becomes one again.
  llvm::Instruction *call = nullptr;
  /// The most iterations, or zero if that is not known.
  unsigned limit = 0;
  bool mayBeEmpty = false;
  /// How many iterations of the source are jammed into one.
  unsigned rows = 1;
  /// Whether this copy speaks for the source loop in the report.
  bool isReported = true;
  bool staysScalar = false;
  bool isRequested = false;
  /// Whether an unknown stride is that from one row to the next.
  bool goesAcrossRows = false;
  /// Zero leaves the choice to the cost model.
  unsigned width = 0;
  unsigned interleave = 0;
  llvm::SmallVector<llvm::StringRef, 2> techniques;
};

struct Node {
  enum class Kind : std::uint8_t {
    Outside,   ///< `origin`, which the nest does not change
    Counter,   ///< 64 bits; the copies of a loop share theirs
    Index,     ///< the value of `index`
    Operation, ///< `compute` of the operands
    Load,      ///< from `index`
    Store,     ///< {value}, to `index`
    Phi,       ///< {initial, next}
    Result,    ///< {value at the end of a loop or branch, value if that is skipped}
    Loop,      ///< {first, end, step}
    If,        ///< {condition}
  };
  using Compute =
      std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::ArrayRef<llvm::Value *>)>;

  bool is(Kind other) const { return kind == other; }
  bool isAccess() const { return is(Kind::Load) || is(Kind::Store); }
  unsigned bytes() const { return type->getPrimitiveSizeInBits() / 8; }
  Node *first() const { return operands[0]; }
  Node *end() const { return operands[1]; }

  Kind kind;
  /// For a store, that of the value.
  llvm::Type *type = nullptr;
  Nodes operands;
  llvm::Value *origin = nullptr;
  Index index;
  Compute compute;

  // Accesses.
  unsigned array = 0;
  /// Whether it is listed in a body.
  bool isOrdered = false;
  const Place *place = nullptr;
  /// Which of the jammed iterations it belongs to.
  std::optional<unsigned> row;

  // Loops and branches.
  Nodes body;
  Nodes results;
  Nodes phis;
  Node *counter = nullptr;
  Traits traits;
};

using Kind = Node::Kind;

/// left <= right, as signed 64-bit numbers.
struct AtMost {
  const llvm::SCEV *left;
  const llvm::SCEV *right;
};

/// What must hold for the tree to stand in for the source. If it does not, the source runs.
struct Guard {
  /// Conditions in the source, with the value that leads into a loop.
  llvm::SmallVector<std::pair<llvm::Value *, bool>, 2> branches;
  /// Of each list, one must hold.
  std::vector<llvm::SmallVector<AtMost, 2>> tests;
  /// For the source's loops. Zero keeps them scalar, where only odd input fails the guard.
  unsigned fallbackInterleave = 0;
};

class Nest {
public:
  Nest(llvm::Loop &source, const Analyses &analyses) : source(source), analyses(analyses) {}

  Node *add(Node node) { return &nodes_.emplace_back(std::move(node)); }
  void replace(const Node *node, Node *replacement);

  const llvm::SCEV *constant(std::int64_t value) const;
  Node *outside(llvm::Value *value);
  Node *valueOf(Index index);
  Node *number(std::int64_t value) { return valueOf({constant(value), {}}); }
  Node *binary(llvm::Instruction::BinaryOps opcode, Node *left, Node *right);
  Node *intrinsic(llvm::Intrinsic::ID id, Node *left, Node *right);
  Node *compare(llvm::CmpInst::Predicate predicate, Node *left, Node *right);
  Node *select(Node *condition, Node *taken, Node *otherwise);
  Node *newCounter();
  /// A loop over the same range, with nothing in it.
  Node *emptyCopy(const Node *loop);
  Node *branch(Node *condition, Nodes body);
  /// `skipped` is needed for a branch, and for a loop that may be empty.
  Node *result(Node *region, Node *value, Node *skipped = nullptr);

  /// One dimension of a buffer: it holds `count` values of `counter`, from that of `origin` on.
  struct Extent {
    Node *counter;
    Node *origin;
    unsigned count;
  };
  /// A floating load from a new array on the stack. The last extent has unit stride.
  Node *buffer(llvm::Type *element, llvm::ArrayRef<Extent> extents);
  Node *storeTo(const Node *access, Node *value);
  Node *orderedLoad(const Node *access);

  llvm::Loop &source;
  const Analyses &analyses;
  Nodes body;
  Guard guard;
  /// Accesses to different arrays never meet, unless both are loads.
  unsigned arrays = 0;
  std::deque<Place> places;
  llvm::SmallVector<llvm::AllocaInst *> buffers;

private:
  Node *operation(llvm::Type *type, Nodes operands, Node::Compute compute);

  std::deque<Node> nodes_;
};

/// The statements of a body and of all bodies inside it, in order.
Nodes statementsIn(llvm::ArrayRef<Node *> body);
Nodes statementsIn(llvm::ArrayRef<Node *> body, Kind kind);

/// The nodes and everything that they use or hold, short of what is behind those that `stops`
/// picks.
llvm::SetVector<Node *> reachedFrom(llvm::ArrayRef<Node *> nodes,
                                    llvm::function_ref<bool(const Node *)> stops = nullptr);
bool dependsOn(Node *node, Node *other);

/// Puts each loop inside the one before it, and the body inside the last.
Nodes nested(llvm::ArrayRef<Node *> loops, Nodes body);

} // namespace lanewise::vectorize::nest
