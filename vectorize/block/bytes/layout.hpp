// Cuts a formula into registers.
#pragma once

#include "vectorize/block/bytes/network.hpp"

namespace llvm {
class Loop;
} // namespace llvm

namespace lanewise::vectorize::bytes {

/// Which lanes share a register, where an operation needs several.
enum class Order : std::uint8_t {
  /// Neighbours do.
  Natural,
  /// As unpacking leaves them, and as packing wants them.
  Blocks,
  /// As packing leaves them, if the operands are fields of wider records.
  Packed,
  /// Even lanes and odd lanes, so that each stays within the bytes of its narrow form.
  Alternate,
  /// Whichever one register of the result needs, even those of several like operations.
  Demanded,
};

struct Layout {
  Network network;
  /// For each result of the formula, its registers.
  std::vector<llvm::SmallVector<int, 4>> results;
};

/// Whether the order could give anything that the natural one does not.
bool differs(Order order, const Formula &formula, const TargetDescription &target);

/// Nothing if its weight would pass `limit`. `loop` is the one around the code, if any. Each node
/// that is tried takes one from `budget`.
std::optional<Layout> layOut(const Formula &formula, Order order, int baseBytes,
                             const llvm::Loop *loop, const TargetDescription &target, double limit,
                             long &budget);

} // namespace lanewise::vectorize::bytes
