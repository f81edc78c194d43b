// Unrolls loops too short or too odd to fill a vector, such as those over channels or taps, so that
// the loop around them can be vectorized with plain accesses, or its body be packed.
//
//     for i, for c < 3:                  for i:
//       y[3 * i + c] = f(c)                y[3 * i] = f(0), y[3 * i + 1] = f(1), y[3 * i + 2] =
//       f(2)
//
// A loop of 8 or 16 iterations could be a vector itself. Its nest gets a second version in which it
// is unrolled, and the cheaper one stays.
#include "vectorize/unroll/unroll.hpp"

#include "vectorize/loop/alternatives.hpp"
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/unroll/small_nests.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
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

bool hasPragma(const Loop &loop) {
  return Hints::of(loop, {}).isRequested || hasUnrollTransformation(&loop) != TM_Unspecified;
}

void mark(Loop &loop) {
  LLVMContext &context = loop.getHeader()->getContext();
  loop.setLoopID(makePostTransformationMetadata(
      context, loop.getLoopID(), {},
      {MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"))}));
}

/// Inner loops come first, so each is judged with those in it unrolled already.
struct MarkPass : PassInfoMixin<MarkPass> {
  explicit MarkPass(bool packs) : packs(packs) {}

  PreservedAnalyses run(Loop &loop, LoopAnalysisManager & /*manager*/,
                        LoopStandardAnalysisResults &analyses, LPMUpdater & /*updater*/) const {
    if (!hasPragma(loop) &&
        (shouldUnroll(loop, analyses.SE) ||
         (packs && !Hints::of(loop, {}).isDisabled && isSmallNest(loop, analyses))))
      mark(loop);
    return PreservedAnalyses::all();
  }

  bool packs;
};

bool mayGoEitherWay(const Loop &loop, ScalarEvolution &evolution) {
  const unsigned iterations = evolution.getSmallConstantTripCount(&loop);
  const auto size =
      iterations && iterations <= maxIterations ? unrolledBodySize(loop, evolution) : std::nullopt;
  return size && iterations * *size <= maxLoopInstructions / 2 && !loop.isOutermost() &&
         !hasPragma(loop) && !shouldUnroll(loop, evolution) &&
         all_of(loop, [&](const Loop *inner) { return shouldUnroll(*inner, evolution); });
}

void addUnrolledVersions(const PassContext &pass) {
  // Each version has the dominators found anew.
  constexpr unsigned maxVersions = 32;
  unsigned versions = 0;
  ScalarEvolution &evolution = pass.get<ScalarEvolutionAnalysis>();
  for (Loop *nest : to_vector(pass.get<LoopAnalysis>())) {
    const auto loops = nest->getLoopsInPreorder();
    const auto isOpen =
        map_to_vector(loops, [&](const Loop *loop) { return mayGoEitherWay(*loop, evolution); });
    if (!is_contained(isOpen, true) || instructionsIn(*nest) > maxInstructions ||
        !nest->isLoopSimplifyForm() || !nest->isSafeToClone())
      continue;
    if (versions++ == maxVersions) {
      pass.runOutAt(nest->getHeader()->front());
      return;
    }
    IRBuilder<> ir(nest->getLoopPreheader()->getTerminator());
    for (auto [copy, unrolls] :
         zip_equal(copyUnless(*nest, undecided(ir), pass)->getLoopsInPreorder(), isOpen))
      if (unrolls)
        mark(*copy);
    pass.get<DominatorTreeAnalysis>().recalculate(pass.function);
    pass.remark(*nest, "priced with its short inner loops unrolled, and without");
  }
}

} // namespace

PreservedAnalyses unrollShortLoops(const PassContext &pass) {
  ScalarEvolution &evolution = pass.get<ScalarEvolutionAnalysis>();
  if (none_of(pass.get<LoopAnalysis>().getLoopsInPreorder(),
              [&](const Loop *loop) { return evolution.getSmallConstantTripCount(loop) != 0; }))
    return PreservedAnalyses::all();
  const auto isOn = [&](StringRef name) { return !is_contained(pass.setup.disabled, name); };
  const bool isPriced = !pass.setup.options.width;
  if (isPriced && isOn("loop")) {
    pass.analyses.invalidate(pass.function, LoopSimplifyPass().run(pass.function, pass.analyses));
    pass.analyses.invalidate(pass.function, LCSSAPass().run(pass.function, pass.analyses));
    const size_t known = pass.remarks.rewrites.size();
    addUnrolledVersions(pass);
    if (pass.remarks.rewrites.size() > known)
      pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
  }
  LoopPassManager passes;
  passes.addPass(MarkPass(isPriced && isOn("slp")));
  passes.addPass(LoopFullUnrollPass(/*OptLevel=*/3, /*OnlyWhenForced=*/true));
  return createFunctionToLoopPassAdaptor(std::move(passes)).run(pass.function, pass.analyses);
}

} // namespace lanewise::vectorize
