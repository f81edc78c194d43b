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
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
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

/// The property of a loop that stays one, since another version of it is a single block.
constexpr StringLiteral rivalsBlockTag = "lanewise.rivals_block";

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
    if (!hasPragma(loop) && !getBooleanLoopAttribute(&loop, rivalsBlockTag) &&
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
         !hasPragma(loop) && loop.isInnermost();
}

/// The instructions that a nest runs, if all of its loops are short and of a known length.
std::optional<size_t> wholeSizeOf(const Loop &loop, ScalarEvolution &evolution) {
  const unsigned iterations = evolution.getSmallConstantTripCount(&loop);
  if (iterations == 0 || iterations > maxIterations || hasPragma(loop) ||
      Hints::of(loop, {}).isDisabled)
    return std::nullopt;
  size_t size = instructionsIn(loop);
  for (const Loop *inner : loop) {
    const auto whole = wholeSizeOf(*inner, evolution);
    if (!whole)
      return std::nullopt;
    size += *whole - instructionsIn(*inner);
  }
  return iterations * size;
}

/// Whether an outermost loop could become one block, in which several rows share a vector.
bool mayBecomeBlock(const Loop &nest, ScalarEvolution &evolution) {
  constexpr size_t maxBlock = 1600;
  const auto size = wholeSizeOf(nest, evolution);
  const auto onlyRepeats = [&](const Loop *loop) {
    return all_of(loop->blocks(), [&](const BasicBlock *block) {
      return block->getSingleSuccessor() || loop->isLoopLatch(block) ||
             any_of(*loop, [&](const Loop *inner) { return inner->contains(block); });
    });
  };
  const auto isObstacle = [](const Instruction &instruction) {
    return usesLocalArray(instruction) ||
           (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction));
  };
  // Eight long rows do better with a lane each, and a loop that only walks its arrays is a vector
  // already.
  constexpr size_t longRow = 128;
  const unsigned rows = evolution.getSmallConstantTripCount(&nest);
  return size && *size <= maxBlock && (rows < 8 || *size < rows * longRow) &&
         (!nest.isInnermost() || takesStrides(nest, evolution)) &&
         all_of(nest.getLoopsInPreorder(), onlyRepeats) &&
         none_of(nest.blocks(),
                 [&](const BasicBlock *block) { return any_of(*block, isObstacle); });
}

/// Adds a version of the nest in which these of its loops, in preorder, are to be unrolled.
void addVersion(Loop &nest, ArrayRef<bool> unrolls, const PassContext &pass) {
  IRBuilder<> ir(nest.getLoopPreheader()->getTerminator());
  Loop *version = copyUnless(nest, undecided(ir), pass);
  addStringMetadataToLoop(version, unrolledInsideTag.str().c_str(), 1);
  for (auto [copy, isOpen] : zip_equal(version->getLoopsInPreorder(), unrolls))
    if (isOpen)
      mark(*copy);
  pass.get<DominatorTreeAnalysis>().recalculate(pass.function);
}

void addUnrolledVersions(const PassContext &pass, bool packs) {
  // Each version has the dominators found anew.
  constexpr unsigned maxVersions = 32;
  unsigned versions = 0;
  ScalarEvolution &evolution = pass.get<ScalarEvolutionAnalysis>();
  for (Loop *nest : to_vector(pass.get<LoopAnalysis>())) {
    const auto loops = nest->getLoopsInPreorder();
    const auto isOpen =
        map_to_vector(loops, [&](const Loop *loop) { return mayGoEitherWay(*loop, evolution); });
    const bool inPart = is_contained(isOpen, true);
    const bool asWhole = packs && mayBecomeBlock(*nest, evolution);
    if ((!inPart && !asWhole) || instructionsIn(*nest) > maxInstructions ||
        !nest->isLoopSimplifyForm() || !nest->isSafeToClone())
      continue;
    if (versions++ == maxVersions) {
      pass.runOutAt(nest->getHeader()->front());
      return;
    }
    if (asWhole) {
      addVersion(*nest, SmallVector<bool>(loops.size(), true), pass);
      addStringMetadataToLoop(nest, rivalsBlockTag.str().c_str(), 1);
    }
    if (inPart)
      addVersion(*nest, isOpen, pass);
    pass.remark(*nest, asWhole ? "priced as one block, and as loops"
                               : "priced with its short inner loops unrolled, and without");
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
  const auto run = [&](auto step) {
    PreservedAnalyses preserved = step.run(pass.function, pass.analyses);
    pass.analyses.invalidate(pass.function, preserved);
    return preserved;
  };
  const auto unroll = [&] {
    LoopPassManager passes;
    passes.addPass(MarkPass(isPriced && isOn("slp")));
    passes.addPass(LoopFullUnrollPass(/*OptLevel=*/3, /*OnlyWhenForced=*/true));
    return run(createFunctionToLoopPassAdaptor(std::move(passes)));
  };
  PreservedAnalyses preserved = unroll();
  const size_t known = pass.remarks.rewrites.size();
  if (isPriced && isOn("loop"))
    addUnrolledVersions(pass, isOn("slp"));
  if (pass.remarks.rewrites.size() == known)
    return preserved;
  pass.analyses.invalidate(pass.function, PreservedAnalyses::none());
  unroll();
  return PreservedAnalyses::none();
}

} // namespace lanewise::vectorize
