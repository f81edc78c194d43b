// A reshaped plan describes a stretch: the iterations from any one on, for as long as its limits
// allow. Its iteration zero is the first of those, so no other stage need know the difference.
//
//     for (i = 0; i < n; i++)         again: vector code from i on, up to the least limit
//       body(i);                             body(i++) for what that leaves, and once more
//                                            goto again;
//
// The scalar loop steps over whatever is irregular: a border, a wrap or an overlap. So one plan
// serves for any number of ranges, and a wrong guess costs only time.
//
// What is known only when a stretch starts is a symbol. To take part in scalar evolutions, that is
// an idle instruction ahead of the loop. It gets its value if the plan is chosen, and goes if not.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ValueHandle.h>

#include <functional>

namespace llvm {
class Loop;
class SCEV;
class SCEVExpander;
class ScalarEvolution;
} // namespace llvm

namespace lanewise::vectorize {

class Stretch {
public:
  using Definition =
      std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::ArrayRef<llvm::Value *> operands)>;

  Stretch(llvm::Loop &loop, llvm::ScalarEvolution &evolution);
  Stretch(const Stretch &) = delete;
  Stretch &operator=(const Stretch &) = delete;
  ~Stretch();

  /// How many iterations of the loop came before the stretch.
  const llvm::SCEV *first() const { return first_; }
  /// The same values, with the iterations counted from the start of the stretch.
  const llvm::SCEV *fromStart(const llvm::SCEV *expression) const;
  /// What the expression is in a stretch that starts with the loop.
  const llvm::SCEV *inFirstStretch(const llvm::SCEV *expression) const;

  /// The definition runs ahead of each stretch, whatever the guards say. A symbol is never poison.
  llvm::Value *symbol(llvm::Type *type, llvm::ArrayRef<const llvm::SCEV *> operands,
                      Definition define);
  /// What a phi of the scalar loop holds.
  llvm::Value *stateOf(llvm::PHINode &phi);
  /// Whether the scalar loop has run one of these instructions since it was entered.
  llvm::Value *hasRun(llvm::ArrayRef<llvm::Instruction *> instructions);
  /// A change to the scalar code that the plan relies on.
  void onCommit(std::function<void()> action) { actions_.push_back(std::move(action)); }

  /// Gives the symbols their values. The analyses stay valid.
  void commit(llvm::SCEVExpander &expander);
  /// Starts a block with the symbols, and returns it.
  llvm::BasicBlock *splitEntry() const;
  /// Has the scalar loop go back to `entry`. It is entered from the end of `vectorEnd`, where
  /// vector code has run `done` iterations of the stretch and has `left` others undone.
  void comeBack(llvm::BasicBlock *entry, llvm::BasicBlock *vectorEnd, llvm::Value *done,
                llvm::Value *left) const;

  /// Whether one stretch may not cover the loop.
  bool repeats = false;
  /// Whether the loop seems to write what it reads elsewhere in an array, where a guard would fail.
  bool crosses = false;
  /// The symbols that hold a cell of memory, and those that hold the outcome of a test.
  llvm::SmallVector<llvm::Value *, 2> cells;
  llvm::SmallVector<llvm::Value *, 2> outcomes;

private:
  struct Symbol {
    llvm::WeakVH place;
    llvm::SmallVector<const llvm::SCEV *, 2> operands;
    Definition define;
  };

  llvm::Instruction *firstSymbol() const { return cast<llvm::Instruction>(symbols_.front().place); }

  llvm::Loop &loop_;
  llvm::ScalarEvolution &evolution_;
  std::vector<Symbol> symbols_;
  llvm::SmallVector<std::pair<llvm::PHINode *, llvm::Instruction *>> states_;
  std::vector<std::function<void()>> actions_;
  const llvm::SCEV *first_;
};

/// A variable of the function, which LLVM will keep in a register.
llvm::Value *newVariable(llvm::Type *type, llvm::Function &function);

} // namespace lanewise::vectorize
