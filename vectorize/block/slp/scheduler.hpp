// Reorders a block, so that vector code fits between what it needs and what needs it.
#pragma once

#include "vectorize/block/slp/memory.hpp"

namespace lanewise::vectorize::slp {

/// Its moves belong to the draft. A request that fails moves nothing.
class Scheduler {
public:
  /// Each instruction that it walks past takes one from `budget`.
  Scheduler(Draft &draft, Memory &memory, long &budget)
      : draft_(draft), memory_(memory), budget_(budget) {}

  /// Makes `value` available to the uses, where it comes after them in their block.
  bool serve(llvm::ArrayRef<llvm::Use *> uses, llvm::Value *value);
  /// Replaces an instruction with a value that may come later in its block.
  bool replace(llvm::Instruction &old, llvm::Value *value);
  /// Lets all the stores happen at the last of them.
  bool join(llvm::ArrayRef<llvm::Instruction *> stores, llvm::Instruction *last);

private:
  enum class Roots : std::uint8_t { Move, Stay };
  bool sink(llvm::ArrayRef<llvm::Instruction *> roots, Roots fate, llvm::Instruction *place);

  Draft &draft_;
  Memory &memory_;
  long &budget_;
};

} // namespace lanewise::vectorize::slp
