#include "vectorize/loop/short_nests.hpp"

#include "vectorize/loop/alternatives.hpp"
#include "vectorize/loop/first_look.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/reshape/stretch.hpp"
#include "vectorize/loop/scalar_ir.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Both count the iterations of the plan. The length is null if it is not known ahead.
unsigned shortestRowFor(const Lowered &lowered) {
  return lowered.source.fields *
         std::max(lowered.candidate.minimumIterations, 2 * firstLookOf(lowered.source));
}

const SCEV *lengthOf(const Lowered &lowered) {
  const LoopPlan &plan = lowered.source;
  return plan.iterations && plan.stretch ? plan.stretch->inFirstStretch(plan.iterations)
                                         : plan.iterations;
}

} // namespace

void keepScalarNests(ArrayRef<const Lowered *> winners, const Analyses &analyses) {
  MapVector<Loop *, SmallVector<const Lowered *, 2>> nests;
  for (const Lowered *winner : winners)
    nests[winner->source.loop.getOutermostLoop()].push_back(winner);
  SCEVExpander expander(analyses.evolution, "rows");
  SmallVector<std::pair<Loop *, Value *>> copies;
  for (const auto &[nest, rows] : nests) {
    const auto mayBeShort = [&, nest = nest](const Lowered *row) {
      // Guards take registers, which the function would have to save even for a short loop.
      const bool hasSetUp = &row->source.loop != nest || row->source.assumptions.size() > 2 ||
                            !row->source.limits.empty() || firstLookOf(row->source) > 0;
      const SCEV *length = lengthOf(*row);
      return hasSetUp && length && shortestRowFor(*row) > 2 * row->source.fields &&
             !isa<SCEVConstant>(length) &&
             AffineAnalysis(analyses.evolution, *nest).isAvailable(length);
    };
    constexpr size_t maxInstructions = 300;
    if (analyses.options.width || instructionsIn(*nest) > maxInstructions ||
        !nest->isLoopSimplifyForm() || !nest->isSafeToClone() ||
        getBooleanLoopAttribute(nest, unreportedTag) || !all_of(rows, mayBeShort))
      continue;
    IRBuilder<> ir(nest->getLoopPreheader()->getTerminator());
    Value *isLong = ir.getFalse();
    for (const Lowered *row : rows) {
      // A loop that is never reached may have poison for a length.
      Value *length =
          ir.CreateFreeze(expander.expandCodeFor(lengthOf(*row), nullptr, ir.GetInsertPoint()));
      isLong = ir.CreateOr(ir.CreateICmpUGE(length, ir.getInt64(shortestRowFor(*row))), isLong);
    }
    copies.emplace_back(nest, isLong);
  }
  for (const auto &[nest, isLong] : copies)
    for (Loop *scalar : copyUnless(*nest, isLong, analyses.pass)->getLoopsInPreorder()) {
      addStringMetadataToLoop(scalar, unreportedTag.str().c_str(), 1);
      addStringMetadataToLoop(scalar, vectorizedTag.str().c_str(), 1);
      if (nest->isInnermost())
        scalar->setLoopAlreadyUnrolled();
    }
}

} // namespace lanewise::vectorize
