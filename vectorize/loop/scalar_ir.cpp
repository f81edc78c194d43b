#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ProfDataUtils.h>

using namespace llvm;

namespace lanewise::vectorize {

std::size_t instructionsIn(const Loop &loop) {
  std::size_t count = 0;
  for (const BasicBlock *block : loop.blocks())
    count += block->size();
  return count;
}

bool isRare(const BasicBlock &block) {
  constexpr std::uint64_t rarity = 1000;
  const BasicBlock *from = block.getSinglePredecessor();
  SmallVector<std::uint32_t, 2> weights;
  if (!from || !extractBranchWeights(*from->getTerminator(), weights) || weights.size() != 2)
    return false;
  const bool isSecond = from->getTerminator()->getSuccessor(1) == &block;
  return rarity * weights[isSecond] <= weights[!isSecond];
}

bool roundsInOrder(const Instruction &instruction) {
  return isa<BinaryOperator, CallInst>(instruction) && isa<FPMathOperator>(instruction) &&
         !instruction.hasAllowReassoc();
}

LastingTags::LastingTags(ArrayRef<BasicBlock *> blocks)
    : declaresScope_(any_of(blocks, [](const BasicBlock *block) {
        return any_of(*block, IsaPred<NoAliasScopeDeclInst>);
      })) {}

AAMDNodes LastingTags::of(const Instruction &access) const {
  AAMDNodes tags = access.getAAMetadata();
  if (declaresScope_)
    tags.Scope = tags.NoAlias = nullptr;
  return tags;
}

} // namespace lanewise::vectorize
