// Finds a short sequence of x86 instructions that puts given bytes in a register.
#pragma once

#include "vectorize/block/bytes/network.hpp"

namespace lanewise::vectorize::bytes {

/// The sources of the bytes are nodes. A map's size is that of a register, and nothing is paid for.
class Router {
public:
  Router(Network &network, const Formula &formula, const TargetDescription &target)
      : network_(network), formula_(formula), target_(target) {}

  int route(const ByteMap &wanted);
  /// Each lane's lowest `from` bytes are in the map, and the others become zeros or signs.
  int extend(const ByteMap &wanted, int from, int to, bool isSigned);
  int compute(const Operation &operation, llvm::ArrayRef<int> inputs, int size, Bounds bounds = {});

private:
  using Sources = llvm::SmallVector<int, 8>;

  // across_blocks.cpp
  enum class Windows : std::uint8_t { Grid, Tight, Blocks };
  ByteMap loaded(ByteMap wanted, Windows windows);
  int load(int source, int offset, int size);
  int withConstants(const ByteMap &wanted);
  int fromRegisters(ByteMap wanted);
  int byExtension(const ByteMap &wanted);
  int byPermutes(ByteMap wanted);
  int wordsFirst(ByteMap wanted);
  int wordsLast(const ByteMap &wanted);
  int blocksFirst(ByteMap wanted);
  int blocksLast(const ByteMap &wanted);
  /// Each entry is a node and the number of one of its blocks.
  int join(ByteMap blocks);

  // in_blocks.cpp
  static Sources sourcesOf(const ByteMap &map);
  /// One instruction, on at most two sources.
  int shuffle(const ByteMap &wanted);
  /// For a map that leaves the bytes of one node in place.
  bool isKnownZero(const ByteMap &wanted, int node, int index) const;
  /// Every byte is in the block that it goes to.
  int inBlocks(const ByteMap &wanted);
  int pickEach(const ByteMap &wanted);
  /// Each of these moves the wanted bytes of two sources into one, if it can.
  bool pack(ByteMap &wanted, int first, int second);
  bool merge(ByteMap &wanted, int first, int second);
  /// Has `make` build the bytes of the two sources where they are wanted.
  static void gatherPair(ByteMap &wanted, int first, int second,
                         llvm::function_ref<int(const ByteMap &)> make);

  Network &network_;
  const Formula &formula_;
  const TargetDescription &target_;
};

} // namespace lanewise::vectorize::bytes
