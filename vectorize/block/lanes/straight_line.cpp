#include "vectorize/block/lanes/straight_line.hpp"

#include "vectorize/block/lanes/draft.hpp"
#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace lanewise::vectorize {

void Tally::count(const Instruction &place, const std::string &technique) {
  if (total_++ == 0) {
    position_ = pass_.remarks.rewrites.size();
    pass_.remark(place, "");
  }
  RewriteRemark &remark = pass_.remarks.rewrites[position_];
  remark.subject = std::to_string(total_) + (total_ == 1 ? " rewrite" : " rewrites");
  remark.width = std::max(remark.width, widthOf(&place));
  remark.addTechnique(technique);
}

PreservedAnalyses rewriteBlocks(const PassContext &pass, BlockRewriter rewriter) {
  Function &function = pass.function;
  if (function.hasFnAttribute(Attribute::StrictFP) ||
      function.hasFnAttribute(Attribute::NoImplicitFloat))
    return PreservedAnalyses::all();
  LoopInfo &loops = pass.get<LoopAnalysis>();
  Blocks blocks;
  for (BasicBlock *block : post_order(&function))
    if (!block->isEHPad())
      blocks.push_back(block);
  Draft draft(function, pass.setup.target, loops, pass.get<DominatorTreeAnalysis>());
  rewriter(draft, blocks);
  return draft.hasCommitted() ? PreservedAnalyses::allInSet<CFGAnalyses>()
                              : PreservedAnalyses::all();
}

long budgetFor(const Blocks &blocks, long perInstruction) {
  // A small function may take as long as one of this size.
  long instructions = 500;
  for (const BasicBlock *block : blocks)
    instructions += block->size();
  return instructions * perInstruction;
}

} // namespace lanewise::vectorize
