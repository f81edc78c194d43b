// The blocks of one loop as an acyclic graph, in which each inner loop is a single node.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>

namespace llvm {
class BasicBlock;
class DominatorTree;
class Loop;
class LoopInfo;
} // namespace llvm

namespace lanewise::vectorize {

class LoopGraph {
public:
  /// With `exitsStopLanes`, an edge out of the loop does not count as a path: lanes that take it
  /// are switched off for everything after it, so no mask needs to leave them out.
  LoopGraph(const llvm::Loop &loop, const llvm::LoopInfo &loops, bool exitsStopLanes);

  /// False if there is a cycle that is no natural loop.
  bool isReducible() const { return reducible_; }
  /// Each node ahead of its successors. An inner loop is there as its header.
  llvm::ArrayRef<llvm::BasicBlock *> nodes() const { return nodes_; }
  /// An earlier node that runs in exactly the iterations in which `node` does, or null.
  llvm::BasicBlock *controlEquivalent(llvm::BasicBlock *node,
                                      const llvm::DominatorTree &dominators) const;

private:
  llvm::BasicBlock *nodeOf(llvm::BasicBlock *block) const;
  llvm::SmallVector<llvm::BasicBlock *, 4> successorsOf(llvm::BasicBlock *node) const;
  void visit(llvm::BasicBlock *node);

  const llvm::Loop &loop_;
  const llvm::LoopInfo &loops_;
  bool exitsStopLanes_;
  bool reducible_ = true;
  llvm::SmallVector<llvm::BasicBlock *> nodes_;
  struct Node {
    unsigned number = 0;
    /// By number; empty while the node is being visited.
    llvm::BitVector postDominators;
  };
  llvm::DenseMap<const llvm::BasicBlock *, Node> visited_;
};

} // namespace lanewise::vectorize
