// Code on single registers, as a graph in which equal nodes are one. Nodes are cheap to make, so a
// search builds every way to a result and then pays for the cheapest.
#pragma once

#include "vectorize/block/bytes/formula.hpp"

#include <llvm/ADT/DenseMap.h>

namespace lanewise::vectorize::bytes {

constexpr int blockBytes = TargetDescription::blockBits / 8;

/// A register. An input that is larger gives its low bytes, and one that is smaller is padded.
struct Node {
  enum class Kind : std::uint8_t {
    /// `bytes` has them.
    Constant,
    /// The bytes of a formula's vector, or of its memory, from `offset` on.
    Part,
    Load,
    /// A formula's scalar, cut to `offset` bytes.
    Splat,
    /// Memory that is not loaded yet.
    Memory,
    /// `bytes` picks from the inputs, laid end to end. A negative one is zero.
    Shuffle,
    /// One block from each input, whose number is in `bytes`.
    Join,
    /// The first lanes of the input, of `offset` bytes, made wider. `source` says whether by sign.
    Widen,
    Compute,
  };

  bool isSameAs(const Node &other) const {
    return std::tie(kind, size, source, offset, inputs, bytes, operation, bounds) ==
           std::tie(other.kind, other.size, other.source, other.offset, other.inputs, other.bytes,
                    other.operation, other.bounds);
  }

  Kind kind;
  int size;
  llvm::SmallVector<int, 4> inputs;
  llvm::SmallVector<std::int8_t, 64> bytes;
  int source = 0;
  int offset = 0;
  Operation operation;
  /// Of the lanes of a computed node that are used, as signed numbers.
  Bounds bounds;
  /// About one for each simple instruction.
  float weight = 0;
  /// Whether the loop around the code leaves it alone, so that it costs nothing.
  bool isInvariant = false;
};

class Network {
public:
  int add(Node node);
  const Node &operator[](int node) const { return nodes_[node]; }
  size_t size() const { return nodes_.size(); }

  /// Bytes that are no constants are chosen so that a short pattern repeats.
  int constant(const ByteMap &bytes);
  /// The weight of what the node needs and nothing has paid for yet.
  double priceOf(int node);
  int pay(int node);
  double paid() const { return paid_; }

private:
  double visit(int node, unsigned stamp);

  std::deque<Node> nodes_;
  /// The last visit, or the greatest number once it is paid for.
  std::vector<unsigned> stamps_;
  llvm::DenseMap<size_t, llvm::SmallVector<int, 1>> byHash_;
  unsigned visits_ = 0;
  double paid_ = 0;
};

/// Keeps the cheapest of some ways to one result. Of equal prices the first wins.
class Cheapest {
public:
  explicit Cheapest(Network &network) : network_(network) {}

  /// A negative node is a way that does not apply. Returns whether nothing could be much cheaper.
  bool consider(int way) {
    if (const double own = way < 0 ? price_ : network_.priceOf(way); own < price_ - 0.01) {
      price_ = own;
      node = way;
    }
    return price_ < 1.25;
  }

  int node = -1;

private:
  Network &network_;
  double price_ = 1e9;
};

} // namespace lanewise::vectorize::bytes
