// Edits to a function that can be priced and taken back.
#pragma once

#include "vectorize/target/target_description.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

namespace lanewise::vectorize {

/// A pass writes the code that it has in mind, asks what that gains, and then commits or undoes it.
/// So there is one cost model, and it prices the very instructions that would stay.
///
/// Instructions that leave the function are freed only with the draft. Until then a pointer to one
/// stays unique, and `isGone` tells.
class Draft {
public:
  /// Prices this close are equal.
  static constexpr double tolerance = 1e-6;

  /// A point to go back to.
  struct Mark {
    size_t created = 0;
    size_t rewired = 0;
    size_t removed = 0;
    size_t moved = 0;
  };

  /// What a commit would do.
  struct Balance {
    /// The prices of the old instructions that would go, and of the new ones that would stay.
    double saved = 0;
    double spent = 0;
    /// How many fewer instructions there would be.
    int shrinkage = 0;
    llvm::SetVector<llvm::Instruction *> dead;

    double gain() const { return saved - spent; }
    bool gains() const { return gain() > tolerance; }
    /// Whether it neither costs more nor makes the code longer.
    bool breaksEven() const { return gain() > -tolerance && shrinkage >= 0; }
  };

  Draft(llvm::Function &function, const TargetDescription &target, llvm::LoopInfo &loops,
        llvm::DominatorTree &dominators);
  Draft(const Draft &) = delete;
  Draft &operator=(const Draft &) = delete;
  ~Draft();

  const TargetDescription &target() const { return target_; }
  llvm::LoopInfo &loops() const { return loops_; }
  llvm::DominatorTree &dominators() const { return dominators_; }

  /// New instructions go before `anchor`, or else after the last of their operands. Moves of values
  /// that a loop does not change go before that loop.
  llvm::IRBuilderBase &at(llvm::Instruction *anchor);
  llvm::IRBuilderBase &ir() { return ir_; }
  /// Given an instruction just made, returns an equal one that exists, or else the same.
  llvm::Value *reuse(llvm::Value *value);

  void replace(llvm::Use &use, llvm::Value *value);
  void replace(llvm::Instruction &old, llvm::Value *value);
  /// For an instruction that would not die of having no users.
  void remove(llvm::Instruction &old) { removed_.push_back(&old); }

  /// Puts an instruction before another of its block.
  void move(llvm::Instruction &instruction, llvm::Instruction &next);

  Mark mark() const { return {created_.size(), rewired_.size(), removed_.size(), moved_.size()}; }
  llvm::ArrayRef<llvm::Instruction *> createdSince(Mark mark) const;
  /// Runs whichever of the ways makes the cheapest instructions. A way may fail, with null.
  llvm::Value *cheapest(unsigned ways, llvm::function_ref<llvm::Value *(unsigned)> make);

  Balance balance() const;
  /// Runs `look` while the old instructions have their old operands and places.
  void asBefore(llvm::function_ref<void()> look);
  void undo(Mark mark);
  void undo() { undo({}); }
  void commit();
  bool hasCommitted() const { return hasCommitted_; }

  /// The instruction's price, times how often its block is taken to run.
  double weigh(const llvm::Instruction &instruction) const;
  double frequencyOf(const llvm::BasicBlock &block) const;

  /// For instructions of one block. Unlike `comesBefore`, it takes constant time after an edit.
  bool precedes(const llvm::Instruction *first, const llvm::Instruction *second);
  bool dominates(const llvm::Value *value, const llvm::Instruction *place);
  /// Whether code for each of the phi's values can go at the end of the block that it comes from.
  bool canFeed(const llvm::PHINode &phi) const;
  static bool isGone(const llvm::Instruction *instruction) { return !instruction->getParent(); }

private:
  using Move = std::pair<llvm::Instruction *, llvm::Instruction *>;

  void toggle(Move &move);
  void place(llvm::Instruction *instruction);
  void number(llvm::Instruction *instruction);
  void renumber(const llvm::BasicBlock &block);
  void bury(llvm::Instruction *instruction);

  const TargetDescription &target_;
  llvm::LoopInfo &loops_;
  llvm::DominatorTree &dominators_;
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> ir_;

  llvm::SetVector<llvm::Instruction *> created_;
  /// Each use that was changed, with the value that it had.
  std::vector<std::pair<llvm::Use *, llvm::Value *>> rewired_;
  std::vector<llvm::Instruction *> removed_;
  /// Each instruction that was moved, with the one that came next.
  std::vector<Move> moved_;
  std::vector<llvm::Instruction *> buried_;
  llvm::SetVector<llvm::Function *> declared_;
  bool hasCommitted_ = false;

  llvm::DenseMap<const llvm::Instruction *, std::uint64_t> numbers_;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> numbered_;
};

} // namespace lanewise::vectorize
