// The memory that scalar code touches.
#pragma once

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Instruction;
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace lanewise::vectorize {

struct Touch {
  llvm::Instruction *origin;
  const llvm::SCEV *pointer;
  /// In 64 bits.
  const llvm::SCEV *bytes;
  bool writes;
};

/// Appends what a plain load, store or block move touches. False if the instruction has any other
/// effect, or reads memory in any other way.
bool addTouches(llvm::Instruction &instruction, llvm::ScalarEvolution &evolution,
                llvm::SmallVectorImpl<Touch> &touches);

} // namespace lanewise::vectorize
