// Writes a lowered plan as IR, one instruction for each recipe. It decides nothing.
#pragma once

#include "vectorize/plan/plan.hpp"

namespace llvm {
class SCEVExpander;
} // namespace llvm

namespace lanewise::vectorize {

/// Gives every live-in that the plan uses an IR value, computed ahead of `place`. This leaves the
/// control-flow graph alone, so analyses stay valid.
void expandLiveIns(Plan &plan, llvm::SCEVExpander &expander, llvm::Instruction *place);

struct Emitted {
  /// Where the code ends. It has no terminator yet.
  llvm::BasicBlock *end;
  /// The operands of the plan's yield.
  llvm::SmallVector<llvm::Value *> values;
  /// The region that each block is directly in.
  llvm::DenseMap<const llvm::BasicBlock *, const Recipe *> regions;
};

/// Appends the plan to `block`, which has no terminator. Loops get `loopTag` as their metadata.
Emitted emitPlan(const Plan &plan, llvm::BasicBlock *block, const llvm::DebugLoc &location,
                 llvm::function_ref<llvm::MDNode *(const Recipe &)> loopTag);

} // namespace lanewise::vectorize
