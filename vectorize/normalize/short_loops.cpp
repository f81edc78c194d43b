#include "vectorize/normalize/short_loops.hpp"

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

constexpr unsigned maxIterations = 16;
constexpr unsigned maxInstructions = 600;

/// The size of the body once the loops inside it are unrolled, if all of them are short.
std::optional<size_t> unrolledBodySize(const Loop &loop, ScalarEvolution &evolution) {
  size_t size = 0;
  for (const BasicBlock *block : loop.blocks())
    if (none_of(loop, [&](const Loop *inner) { return inner->contains(block); }))
      size += block->size();
  for (const Loop *inner : loop) {
    const unsigned most = evolution.getSmallConstantMaxTripCount(inner);
    const auto body = unrolledBodySize(*inner, evolution);
    if (most == 0 || most > maxIterations || !body)
      return std::nullopt;
    // Its length follows an outer counter, or it would be unrolled already.
    size += *body * (most + 1) / 2;
  }
  return size;
}

bool shouldUnroll(const Loop &loop, ScalarEvolution &evolution) {
  const unsigned iterations = evolution.getSmallConstantTripCount(&loop);
  if (iterations == 0 || iterations > maxIterations)
    return false;
  const auto size = unrolledBodySize(loop, evolution);
  const bool hasLocalArray =
      any_of(loop.blocks(), [](const BasicBlock *block) { return any_of(*block, usesLocalArray); });
  if (!size || iterations * *size > maxInstructions)
    return false;
  if (!loop.isInnermost())
    return !loop.isOutermost() && hasLocalArray;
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
      shouldUnroll(loop, analyses.SE)) {
    LLVMContext &context = loop.getHeader()->getContext();
    loop.setLoopID(makePostTransformationMetadata(
        context, loop.getLoopID(), {},
        {MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"))}));
  }
  return PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
