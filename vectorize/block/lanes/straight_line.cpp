#include "vectorize/block/lanes/straight_line.hpp"

#include "vectorize/block/lanes/draft.hpp"
#include "vectorize/block/lanes/lane_map.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace lanewise::vectorize {

RewriteRemark remarkAt(std::string pass, const Instruction &place, std::string subject) {
  RewriteRemark remark{
      .pass = std::move(pass),
      .function = GlobalValue::dropLLVMManglingEscape(place.getFunction()->getName()).str(),
      .subject = std::move(subject)};
  // Phis and merged instructions have no line of their own.
  constexpr unsigned maxDistance = 16;
  const Instruction *located = &place;
  for (unsigned step = 0; located && step < maxDistance; ++step, located = located->getNextNode())
    if (const DebugLoc &location = located->getDebugLoc(); location && location.getLine()) {
      remark.file = location->getFilename();
      remark.line = location.getLine();
      remark.column = location.getCol();
      break;
    }
  return remark;
}

void addTechnique(RewriteRemark &remark, const std::string &technique) {
  if (!is_contained(remark.techniques, technique))
    remark.techniques.push_back(technique);
}

void refuseForBudget(RewriteRemark &remark) {
  remark.code = "budget";
  remark.reason = "the pass has spent its budget for this function";
  remark.hint = "split the function";
}

void Tally::count(const Instruction &place, const std::string &technique) {
  if (total_++ == 0) {
    position_ = remarks_.size();
    remarks_.push_back(remarkAt(pass_, place, {}));
  }
  RewriteRemark &remark = remarks_[position_];
  remark.subject = std::to_string(total_) + (total_ == 1 ? " rewrite" : " rewrites");
  remark.width = std::max(remark.width, widthOf(&place));
  addTechnique(remark, technique);
}

void Tally::runOutAt(const Instruction &place) {
  refuseForBudget(remarks_.emplace_back(remarkAt(pass_, place, "the rest of the code")));
}

PreservedAnalyses rewriteBlocks(Function &function, FunctionAnalysisManager &analyses,
                                const TargetDescription &target, BlockRewriter rewriter) {
  if (function.hasFnAttribute(Attribute::StrictFP) ||
      function.hasFnAttribute(Attribute::NoImplicitFloat))
    return PreservedAnalyses::all();
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  SmallPtrSet<const Loop *, 8> finished;
  for (const Loop *loop : loops.getLoopsInPreorder())
    if (finished.contains(loop->getParentLoop()) ||
        getBooleanLoopAttribute(loop, "llvm.loop.isvectorized"))
      finished.insert(loop);
  Blocks blocks;
  for (BasicBlock *block : post_order(&function))
    if (!finished.contains(loops.getLoopFor(block)) && !block->isEHPad())
      blocks.push_back(block);
  Draft draft(function, target, loops, analyses.getResult<DominatorTreeAnalysis>(function));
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
