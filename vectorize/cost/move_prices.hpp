// What it costs the CPU to move lanes. The unit is one simple vector instruction.
#pragma once

#include "vectorize/target/target_description.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

namespace lanewise::vectorize {

/// A lane of a numbered vector. With a negative number, any value will do.
struct Pick {
  int source = -1;
  int lane = 0;

  bool isFree() const { return source < 0; }
  auto operator<=>(const Pick &) const = default;
};

using Picks = llvm::SmallVector<Pick, 16>;

/// The price of the cheapest sequence that the back end knows for a vector of these lanes.
double priceOfMove(llvm::ArrayRef<Pick> picks, unsigned laneBits, const TargetDescription &target);

/// If the picks repeat the first lanes of one vector, how many lanes repeat; otherwise zero.
unsigned broadcastLanes(llvm::ArrayRef<Pick> picks);

} // namespace lanewise::vectorize
