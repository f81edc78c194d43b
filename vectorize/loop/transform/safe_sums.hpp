#pragma once

#include "vectorize/loop/transform/recurrence.hpp"

namespace lanewise::vectorize {

/// A sum whose running value is only tested, in ways that cannot come out true while it is far from
/// the ends of its type.
struct SafeSum {
  /// It starts within so many bits less than its type has, as a signed or an unsigned number.
  static constexpr unsigned spareBits(bool isSigned) { return isSigned ? 2 : 1; }
  /// What one lane of so many has added up by itself stays within this many bits.
  static unsigned bitsOfLane(unsigned bits, unsigned lanes) {
    return bits - 2 - llvm::Log2_32(std::max(lanes, 4U));
  }

  bool isSigned;
  /// The tests, each with its outcome.
  llvm::SmallVector<std::pair<Recipe *, bool>, 2> tests;
  /// The first exit that depends on one, or null.
  Recipe *exit;
};

/// Looks at the uses of a cycle while it still has its phi.
std::optional<SafeSum> asSafeSum(const LoopPlan &plan, const Recipe *phi,
                                 llvm::ArrayRef<Recipe *> cycle, const Recurrence &recurrence);

/// Drops the tests, and has vector code stop where the scan of that cycle is no longer safe.
void watchSum(LoopPlan &plan, const SafeSum &sum, Recipe *scan);

} // namespace lanewise::vectorize
