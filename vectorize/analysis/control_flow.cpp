#include "vectorize/analysis/control_flow.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace lanewise::vectorize {

LoopGraph::LoopGraph(const Loop &loop, const LoopInfo &loops, bool exitsStopLanes)
    : loop_(loop), loops_(loops), exitsStopLanes_(exitsStopLanes) {
  visit(loop.getHeader());
  std::ranges::reverse(nodes_);
}

BasicBlock *LoopGraph::nodeOf(BasicBlock *block) const {
  for (const Loop *inner = loops_.getLoopFor(block); inner != &loop_;
       inner = inner->getParentLoop())
    block = inner->getHeader();
  return block;
}

SmallVector<BasicBlock *, 4> LoopGraph::successorsOf(BasicBlock *node) const {
  SmallVector<BasicBlock *, 4> found;
  if (const Loop *inner = loops_.getLoopFor(node); inner != &loop_)
    inner->getExitBlocks(found);
  else
    append_range(found, successors(node));
  return found;
}

void LoopGraph::visit(BasicBlock *node) {
  visited_[node];
  std::optional<BitVector> common;
  bool mayEndHere = false;
  const auto successors = successorsOf(node);
  // In reverse, so that the final order follows the source.
  for (BasicBlock *successor : reverse(successors)) {
    if (!loop_.contains(successor) || successor == loop_.getHeader()) {
      mayEndHere |= !exitsStopLanes_ || successor == loop_.getHeader();
      continue;
    }
    if (!visited_.contains(successor))
      visit(successor);
    const BitVector &after = visited_[successor].postDominators;
    reducible_ &= !after.empty();
    if (common)
      *common &= after;
    else
      common = after;
  }
  Node &entry = visited_[node];
  entry.number = nodes_.size();
  if (common && !mayEndHere)
    entry.postDominators = *common;
  entry.postDominators.resize(entry.number + 1);
  entry.postDominators.set(entry.number);
  nodes_.push_back(node);
}

BasicBlock *LoopGraph::controlEquivalent(BasicBlock *node, const DominatorTree &dominators) const {
  BasicBlock *dominator = nodeOf(dominators.getNode(node)->getIDom()->getBlock());
  return visited_.at(dominator).postDominators.test(visited_.at(node).number) ? dominator : nullptr;
}

} // namespace lanewise::vectorize
