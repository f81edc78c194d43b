// What several passes ask about scalar code.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Metadata.h>

namespace llvm {
class BasicBlock;
class Instruction;
class Loop;
} // namespace llvm

namespace lanewise::vectorize {

/// The loop vectorizer takes no larger body.
inline constexpr std::size_t maxLoopInstructions = 2000;

std::size_t instructionsIn(const llvm::Loop &loop);

/// Whether it is float arithmetic that may not be regrouped.
bool roundsInOrder(const llvm::Instruction &instruction);

/// Whether the source expects never to enter the block from its only predecessor.
bool isRare(const llvm::BasicBlock &block);

/// Gives the alias tags that hold between different iterations of a loop with these blocks.
class LastingTags {
public:
  explicit LastingTags(llvm::ArrayRef<llvm::BasicBlock *> blocks);

  llvm::AAMDNodes of(const llvm::Instruction &access) const;

private:
  /// A scope that is declared in the loop starts anew in each iteration.
  bool declaresScope_;
};

} // namespace lanewise::vectorize
