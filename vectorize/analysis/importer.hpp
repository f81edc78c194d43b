// The state that the files of the import share. Other stages use import.hpp.
#pragma once

#include "vectorize/analysis/import.hpp"
#include "vectorize/analysis/trip_count.hpp"

#include <llvm/IR/Instructions.h>

namespace lanewise::vectorize {

class Importer {
public:
  Importer(LoopPlan &plan, bool assumeUnitStrides);

  llvm::Error run();
  llvm::Error runOnNest(const llvm::DenseMap<llvm::Value *, bool> &outcomes);

private:
  /// One of the values that a phi or select chooses from, and the lanes that choose it.
  struct Arm {
    llvm::Value *value;
    Recipe *mask;
  };
  /// One of the addresses of an access, and for a store the value that goes there.
  struct Target {
    const llvm::SCEV *pointer;
    Recipe *mask;
    llvm::Value *stored;
  };

  // import.cpp: blocks, masks and loops.
  llvm::Error importBody(const llvm::Loop &loop, Recipe *region);
  llvm::Error importInnerLoop(const llvm::Loop &loop, Recipe *mask);
  llvm::Error importBlock(llvm::BasicBlock &block);
  void importExits(llvm::BasicBlock &node);
  Recipe *branchCondition(llvm::BasicBlock *from, const llvm::BasicBlock *to);
  Recipe *exitCondition(const llvm::BasicBlock *block, llvm::Value *condition, bool exitsWhen);
  Recipe *edgeMask(llvm::BasicBlock *from, const llvm::BasicBlock *to, const llvm::Loop *scope);
  llvm::SmallVector<Arm, 2> armsOf(llvm::Instruction &choice);
  Recipe *blend(llvm::PHINode &phi);
  Recipe *valueOf(llvm::Value *value);
  Recipe *afterLoop(Recipe *region, Recipe *value);

  // import_instruction.cpp
  llvm::Expected<Recipe *> importInstruction(llvm::Instruction &instruction, Recipe *mask);
  llvm::Expected<Recipe *> importCall(llvm::CallInst &call, Recipe *mask);
  Recipe *importOffsets(llvm::GetElementPtrInst &address);
  Recipe *importOverflow(llvm::ExtractValueInst &field);

  // import_repair.cpp
  /// If the call is a `Repair`, defines the values that stand for its fields.
  bool importRepair(llvm::CallInst &call, Recipe *mask);

  // import_memory.cpp
  std::optional<Affine> affineAt(const llvm::SCEV *expression, const llvm::BasicBlock *block,
                                 std::vector<Assumption> *assumptions = nullptr);
  Recipe *importInduction(llvm::Instruction &instruction);
  Recipe *recipeFor(const Affine &value);
  void assumeUnitStride(Affine &address, unsigned bytes);
  Recipe *recipeFor(const llvm::SCEV *expression, const llvm::BasicBlock *block);
  bool splitChoices(const Target &target, const llvm::BasicBlock *block, bool mayBeIrregular,
                    unsigned depth, llvm::SmallVectorImpl<Target> &targets);
  llvm::Expected<Recipe *> importAccess(llvm::Instruction &access, Recipe *mask);

  LoopPlan &plan_;
  Builder &build_;
  llvm::ScalarEvolution &evolution_;
  const llvm::LoopInfo &loops_;
  AffineAnalysis affine_;
  bool assumeUnitStrides_;
  bool takesBlockMoves_ = false;
  CountedExits countedExits_;

  llvm::DenseMap<const llvm::Value *, Recipe *> values_;
  /// Relative to the loop that the block is directly in; null for all lanes.
  llvm::DenseMap<const llvm::BasicBlock *, Recipe *> masks_;
  llvm::DenseMap<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>, Recipe *> edges_;
  llvm::DenseMap<const llvm::Loop *, Recipe *> regions_;
  llvm::DenseMap<Recipe *, Recipe *> results_;
  llvm::DenseSet<const llvm::Value *> affineValues_;
  /// The instructions that got their values with a `Repair`.
  llvm::DenseSet<const llvm::Value *> repaired_;
  /// Inductions by start and step, and inner loops' counters by loop and step.
  llvm::DenseMap<std::pair<const void *, const llvm::SCEV *>, Recipe *> counters_;
};

} // namespace lanewise::vectorize
