// The blocks of an innermost loop, or of a copy of one that LLVM's analyses do not know yet.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <cstdint>
#include <optional>

namespace llvm {
class BasicBlock;
class Instruction;
class Loop;
class LoopInfo;
class PHINode;
class Use;
class Value;
} // namespace llvm

namespace lanewise::vectorize {

struct Body {
  /// Nothing unless the loop has no cycle but its own, and no effect but plain loads and stores.
  static std::optional<Body> of(llvm::Loop &loop, const llvm::LoopInfo &loops);

  llvm::BasicBlock *header() const { return blocks.front(); }
  llvm::BasicBlock *latch() const { return blocks.back(); }
  bool contains(const llvm::Value *value) const;
  llvm::SmallVector<llvm::Instruction *> instructions() const;
  /// The loads and stores, in order.
  llvm::SmallVector<llvm::Instruction *> accesses() const;
  /// The value that a phi of the header has in the next iteration.
  llvm::Value *next(const llvm::PHINode &phi) const;

  /// Whether a use that `isGoal` accepts is computed from `value` in registers.
  bool feeds(const llvm::Value *value, llvm::function_ref<bool(const llvm::Use &)> isGoal) const;
  bool feedsAddress(const llvm::Value *value) const;

  /// A variable's value after an instruction, given the value before it. Null means unknown.
  using Update = llvm::function_ref<llvm::Value *(llvm::Instruction &, llvm::Value *)>;
  using Values = llvm::DenseMap<const llvm::BasicBlock *, llvm::Value *>;
  /// Follows a variable through one iteration, with phis where paths join. Returns its value at the
  /// end of each block. `update` may erase the instruction.
  Values trace(llvm::Value *atHeader, Update update) const;
  /// The same for a variable that lives on from one iteration to the next.
  Values carry(llvm::Value *initial, Update update) const;

  llvm::BasicBlock *preheader;
  /// Each comes after its predecessors.
  llvm::SmallVector<llvm::BasicBlock *> blocks;
};

/// The size of a load or a store.
std::int64_t bytesOf(const llvm::Instruction *access);

} // namespace lanewise::vectorize
