#include "vectorize/loop/alternatives.hpp"

#include "vectorize/block/slp/trial.hpp"
#include "vectorize/cost/prices.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

Value *tagIn(LLVMContext &context) {
  return MetadataAsValue::get(context, MDString::get(context, "lanewise"));
}

bool isUndecided(const Value &condition) {
  const auto *call = dyn_cast<IntrinsicInst>(&condition);
  return call && call->getIntrinsicID() == Intrinsic::allow_runtime_check &&
         call->getArgOperand(0) == tagIn(call->getContext());
}

/// The blocks that only one side of a branch leads to.
class Side {
public:
  Side(const PassContext &pass, const BasicBlockEdge &entry, function_ref<double(Loop &)> cyclesOf)
      : pass_(pass), loops_(pass.get<LoopAnalysis>()),
        dominators_(pass.get<DominatorTreeAnalysis>()), entry_(entry),
        home_(loops_.getLoopFor(entry.getStart())), cyclesOf_(cyclesOf),
        cycles(longestFrom(const_cast<BasicBlock *>(entry.getEnd()))) {}

private:
  double cyclesOf(BasicBlock &block) const {
    // A shorter one has too little to pack.
    constexpr unsigned manyAccesses = 8;
    // The trial knows nothing of the stores ahead of the block, and its code is larger.
    constexpr double doubt = 1.2;
    if (count_if(block, IsaPred<LoadInst, StoreInst>) >= manyAccesses)
      return doubt * packedCyclesOf(block, pass_);
    Price price;
    for (const Instruction &instruction : block)
      price.add(priceOf(instruction, pass_.setup.target), 1);
    return price.cycles(*pass_.setup.target.model);
  }

  double longestFrom(BasicBlock *block) {
    if (!dominators_.dominates(entry_, block) || (home_ && !home_->contains(block)))
      return 0;
    if (const auto [known, isNew] = longest_.try_emplace(block); !isNew)
      return known->second;
    SmallVector<BasicBlock *, 4> next;
    SmallVector<std::uint32_t, 2> weights;
    double own = 0;
    if (Loop *loop = loops_.getLoopFor(block); loop != home_) {
      loop->getExitBlocks(next);
      loops.push_back(loop);
      own = cyclesOf_(*loop);
    } else {
      append_range(next, successors(block));
      extractBranchWeights(*block->getTerminator(), weights);
      own = cyclesOf(*block);
    }
    double rest = 0;
    for (const auto [position, target] : enumerate(next)) {
      const double cycles = longestFrom(target);
      if (weights.empty() || weights[position] >= *max_element(weights) / 8)
        rest = std::max(rest, cycles);
    }
    if (const auto *fork = dyn_cast<BranchInst>(block->getTerminator());
        fork && fork->isConditional() && isUndecided(*fork->getCondition()) && next.size() == 2)
      rest = std::min(longestFrom(next[0]), longestFrom(next[1]));
    return longest_[block] = own + rest;
  }

  const PassContext &pass_;
  const LoopInfo &loops_;
  const DominatorTree &dominators_;
  BasicBlockEdge entry_;
  /// The loop around the branch, if any.
  const Loop *home_;
  function_ref<double(Loop &)> cyclesOf_;
  DenseMap<const BasicBlock *, double> longest_;

public:
  SmallVector<Loop *> loops;
  const double cycles;
};

} // namespace

Value *undecided(IRBuilderBase &ir) {
  return ir.CreateIntrinsic(Intrinsic::allow_runtime_check, {tagIn(ir.getContext())});
}

Loop *copyUnless(Loop &nest, Value *condition, const PassContext &pass) {
  LoopInfo &loops = pass.get<LoopAnalysis>();
  DominatorTree &dominators = pass.get<DominatorTreeAnalysis>();
  BasicBlock *fork = nest.getLoopPreheader();
  BasicBlock *entry = SplitBlock(fork, fork->getTerminator(), &dominators, &loops);
  ValueToValueMapTy copies;
  SmallVector<BasicBlock *> blocks;
  Loop *copy =
      cloneLoopWithPreheader(entry, fork, &nest, copies, ".copy", &loops, &dominators, blocks);
  remapInstructionsInBlocks(blocks, copies);
  ReplaceInstWithInst(fork->getTerminator(),
                      BranchInst::Create(entry, copy->getLoopPreheader(), condition));
  SmallVector<Loop::Edge> exits;
  nest.getExitEdges(exits);
  for (const auto &[from, to] : exits)
    for (PHINode &result : to->phis()) {
      Value *value = result.getIncomingValueForBlock(from);
      Value *copied = copies.lookup(value);
      result.addIncoming(copied ? copied : value, cast<BasicBlock>(copies[from]));
    }
  return copy;
}

SmallVector<Loop *> settleAlternatives(const PassContext &pass,
                                       function_ref<double(Loop &)> cyclesOf) {
  SmallVector<Loop *> losers;
  if (!Intrinsic::getDeclarationIfExists(pass.function.getParent(), Intrinsic::allow_runtime_check))
    return losers;
  SmallVector<std::pair<Instruction *, bool>> outcomes;
  for (Instruction &condition : instructions(pass.function)) {
    if (!isUndecided(condition))
      continue;
    bool &outcome = outcomes.emplace_back(&condition, true).second;
    const auto *branch =
        condition.hasOneUse() ? dyn_cast<BranchInst>(condition.user_back()) : nullptr;
    if (!branch)
      continue;
    const Side first(pass, {branch->getParent(), branch->getSuccessor(0)}, cyclesOf);
    const Side second(pass, {branch->getParent(), branch->getSuccessor(1)}, cyclesOf);
    outcome = first.cycles <= second.cycles;
    append_range(losers, (outcome ? second : first).loops);
  }
  for (const auto &[condition, outcome] : outcomes) {
    condition->replaceAllUsesWith(ConstantInt::getBool(condition->getContext(), outcome));
    condition->eraseFromParent();
  }
  return losers;
}

} // namespace lanewise::vectorize
