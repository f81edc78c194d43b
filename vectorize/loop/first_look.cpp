// A search may end at once, and then it must cost what scalar code costs. So copies of its first
// iterations go ahead of the vector code.
//
//     if (a[0] == key) goto found;
//     if (a[1] == key) goto found;
//     vector code, from iteration 0
//
// Only a loop that writes nothing that it reads gets them, so it does no harm to run those
// iterations again, and the vector code keeps its start.
#include "vectorize/loop/first_look.hpp"

#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lanewise::vectorize {

unsigned firstLookOf(const LoopPlan &plan) {
  const Loop &loop = plan.loop;
  const auto writes = [](const BasicBlock *block) {
    return any_of(*block, std::mem_fn(&Instruction::mayHaveSideEffects));
  };
  const bool mayRepeat =
      none_of(loop.blocks(), writes) ||
      (plan.assumptions.empty() && plan.finalStores.empty() && !loop.isAnnotatedParallel() &&
       none_of(make_second_range(plan.accesses), std::mem_fn(&Access::hasDependence)));
  if (plan.exits().empty() || !loop.isInnermost() || plan.analyses.options.width || plan.stretch ||
      !mayRepeat)
    return 0;
  // About as many instructions as it takes to enter the vector code and to leave it again. A search
  // in each row is more often short than one that is the whole job.
  const size_t instructions = loop.isOutermost() ? 64 : 96;
  return std::min<size_t>(instructions / instructionsIn(loop), 8);
}

void lookFirst(const LoopPlan &plan) {
  const Loop &loop = plan.loop;
  const unsigned count = firstLookOf(plan);
  BasicBlock *header = loop.getHeader();
  BasicBlock *latch = loop.getLoopLatch();
  BasicBlock *from = loop.getLoopPreheader();
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  SmallVector<Value *> state = map_to_vector(
      header->phis(), [&](PHINode &phi) { return phi.getIncomingValueForBlock(from); });
  for (unsigned iteration = 0; iteration < count; ++iteration) {
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block : loop.blocks()) {
      copies[block] =
          blocks.emplace_back(CloneBasicBlock(block, copies, ".first", header->getParent()));
      blocks.back()->moveBefore(header);
    }
    for (auto [phi, value] : zip_equal(header->phis(), state)) {
      cast<Instruction>(copies[&phi])->eraseFromParent();
      copies[&phi] = value;
    }
    remapInstructionsInBlocks(blocks, copies);
    const auto copyOf = [&](Value *value) -> Value * {
      return copies.count(value) ? &*copies[value] : value;
    };
    for (const auto &[inside, exit] : exits)
      for (PHINode &result : exit->phis())
        result.addIncoming(copyOf(result.getIncomingValueForBlock(inside)),
                           cast<BasicBlock>(copies[inside]));
    for (auto [phi, value] : zip_equal(header->phis(), state))
      value = copyOf(phi.getIncomingValueForBlock(latch));
    BasicBlock *next =
        BasicBlock::Create(header->getContext(), "not.first", header->getParent(), header);
    IRBuilder<>(next).CreateBr(header);
    Instruction *repeats = cast<BasicBlock>(copies[latch])->getTerminator();
    repeats->replaceSuccessorWith(blocks.front(), next);
    repeats->setMetadata(LLVMContext::MD_loop, nullptr);
    from->getTerminator()->replaceSuccessorWith(header, blocks.front());
    header->replacePhiUsesWith(std::exchange(from, next), next);
  }
}

} // namespace lanewise::vectorize
