#include "vectorize/prepare/short_loops.hpp"

#include "vectorize/loop/hints.hpp"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool usesLocalArray(const Instruction &instruction) {
  const Value *pointer = getLoadStorePointerOperand(&instruction);
  return pointer && isa<AllocaInst>(getUnderlyingObject(pointer));
}

bool shouldUnroll(const Loop &loop, unsigned iterations) {
  constexpr unsigned maxIterations = 16;
  constexpr unsigned maxInstructions = 600;
  size_t size = 0;
  bool hasLocalArray = false;
  for (const BasicBlock *block : loop.blocks()) {
    size += block->size();
    hasLocalArray |= any_of(*block, usesLocalArray);
  }
  if (iterations == 0 || iterations > maxIterations || iterations * size > maxInstructions ||
      !loop.isInnermost())
    return false;
  if (loop.isOutermost())
    return iterations < 4;
  // Unrolled, a local array can live in registers, and then each lane has its own.
  return iterations < 8 || !isPowerOf2_32(iterations) || hasLocalArray;
}

} // namespace

PreservedAnalyses MarkShortLoopsPass::run(Loop &loop, LoopAnalysisManager & /*manager*/,
                                          LoopStandardAnalysisResults &analyses,
                                          LPMUpdater & /*updater*/) {
  if (!Hints::of(loop, {}).isRequested && hasUnrollTransformation(&loop) == TM_Unspecified &&
      shouldUnroll(loop, analyses.SE.getSmallConstantTripCount(&loop))) {
    LLVMContext &context = loop.getHeader()->getContext();
    loop.setLoopID(makePostTransformationMetadata(
        context, loop.getLoopID(), {},
        {MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"))}));
  }
  return PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
