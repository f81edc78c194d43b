#pragma once

#include "vectorize/plan/plan.hpp"

#include <llvm/IR/ConstantRange.h>

namespace lanewise::vectorize {

/// Bounds on integer recipes. They follow from the operations alone, with no appeal to wrap flags
/// or branches, so they hold in inactive lanes too.
class Ranges {
public:
  llvm::ConstantRange of(const Recipe *value);

  /// For a bound that something else ensures, before any value that depends on it is asked for.
  void assume(const Recipe *value, const llvm::ConstantRange &range) {
    const llvm::ConstantRange both = of(value).intersectWith(range);
    known_.insert_or_assign(value, both.isEmptySet() ? range : both);
  }

  /// Whether extending the low `bits` of the value gives it back.
  bool fits(const Recipe *value, unsigned bits, bool isSigned) {
    const llvm::ConstantRange range = of(value);
    return (isSigned ? range.getMinSignedBits() : range.getActiveBits()) <= bits;
  }

private:
  llvm::ConstantRange compute(const Recipe *value);

  llvm::DenseMap<const Recipe *, llvm::ConstantRange> known_;
};

} // namespace lanewise::vectorize
