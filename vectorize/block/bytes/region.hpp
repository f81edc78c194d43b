// The parts of a block that the byte combiner rewrites, each as a whole.
#pragma once

#include "vectorize/block/bytes/formula.hpp"
#include "vectorize/block/slp/memory.hpp"

#include <llvm/ADT/SetVector.h>

namespace lanewise::vectorize::bytes {

/// Integer operations and moves that are connected through their operands.
struct Region {
  /// In the order of the block.
  llvm::SetVector<llvm::Instruction *> members;
  /// Those that other code uses.
  llvm::SmallVector<llvm::Instruction *, 4> results;
  /// Its sources of memory, and where each load is in them.
  std::vector<Source> memory;
  llvm::DenseMap<const llvm::Value *, Byte> loads;
};

/// Leaves out those that have no bytes to move.
std::vector<Region> regionsOf(llvm::BasicBlock &block, slp::Memory &memory,
                              const TargetDescription &target);

inline int laneBytesOf(const llvm::Value *value) {
  return value->getType()->getScalarSizeInBits() / 8;
}
inline bool isMask(const llvm::Value *value) { return value->getType()->isIntOrIntVectorTy(1); }

} // namespace lanewise::vectorize::bytes
