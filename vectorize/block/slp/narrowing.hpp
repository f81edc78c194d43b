// Computes packs in narrower lanes where the results are the same.
#pragma once

#include "vectorize/block/slp/pack.hpp"

#include <llvm/IR/ConstantRange.h>

namespace lanewise::vectorize::slp {

/// The values that integer scalars can take. It looks deeper than LLVM's analysis of known bits,
/// which gives up within the stages of a small transform.
class Ranges {
public:
  llvm::ConstantRange of(const llvm::Value *value, unsigned depth = 0);
  bool fitsSigned(const llvm::Value *value, unsigned bits) {
    return of(value).getMinSignedBits() <= bits;
  }
  bool fitsUnsigned(const llvm::Value *value, unsigned bits) {
    return of(value).getActiveBits() <= bits;
  }

private:
  llvm::ConstantRange compute(const llvm::Instruction &instruction, unsigned depth);

  llvm::DenseMap<const llvm::Value *, llvm::ConstantRange> known_;
};

/// The lane sizes that are worth a try, judging by the graph's casts.
llvm::SmallVector<unsigned, 3> narrowSizes(const PackGraph &graph);

/// Narrows to `bits` every pack for which that is exact.
void narrow(PackGraph &graph, unsigned bits, Ranges &ranges);

} // namespace lanewise::vectorize::slp
