#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace lanewise::vectorize {

std::size_t instructionsIn(const Loop &loop) {
  std::size_t count = 0;
  for (const BasicBlock *block : loop.blocks())
    count += block->size();
  return count;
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
