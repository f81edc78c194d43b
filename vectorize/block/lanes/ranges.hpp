#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Instruction.h>

namespace lanewise::vectorize {

/// The values that an integer, or any lane of a vector of them, can take. It looks deeper than
/// LLVM's analysis of known bits, which gives up within the stages of a small transform.
class ValueRanges {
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

} // namespace lanewise::vectorize
