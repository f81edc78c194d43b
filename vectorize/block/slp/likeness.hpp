// How well scalars would sit side by side in a vector, and which operand goes to which side.
#pragma once

#include "vectorize/block/slp/memory.hpp"
#include "vectorize/block/slp/pack.hpp"

namespace lanewise::vectorize::slp {

/// A number that is equal for instructions that are likely to fit in one pack.
unsigned familyOf(const llvm::Value *value);

class Likeness {
public:
  /// Scalars that score this much are worth some trouble to bring together.
  static constexpr double good = 3;

  Likeness(Memory &memory, const PackGraph &graph) : memory_(memory), graph_(graph) {}

  /// Looks ahead through `depth` levels of operands.
  double of(llvm::Value *first, llvm::Value *second, unsigned depth) const;

  /// The first two operands of one lane.
  struct Pair {
    llvm::Value *left;
    llvm::Value *right;
    bool commutes;
    /// Set where a lane that does not commute would be far better if it did.
    bool isBackward = false;
  };
  /// Swaps operands so that each side makes a good vector.
  void orient(llvm::MutableArrayRef<Pair> lanes) const;

private:
  double ofOperations(llvm::Instruction &first, llvm::Instruction &second, unsigned depth) const;
  double preference(const Pair &lane, const Pair &model) const;

  Memory &memory_;
  const PackGraph &graph_;
};

} // namespace lanewise::vectorize::slp
