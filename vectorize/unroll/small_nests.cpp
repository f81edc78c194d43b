// The loop vectorizer gives each iteration a lane. That suits a loop of a few iterations badly if
// each handles a row, or if its counter picks places and operations that unrolling would make
// constant:
//
//     for (i = 0; i < 16; i++)
//       to[i] = i & 2 ? from[i ^ 2] - from[i] : from[i] + from[i ^ 2];
//
// Unrolled, that is one shuffle, an addition and a subtraction. Loops that walk their arrays one
// element at a time for eight iterations or more stay loops.
#include "vectorize/unroll/small_nests.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned maxIterations = 64;
constexpr unsigned maxInstructions = 2000;
/// With this many iterations, a plain loop fills a vector.
constexpr unsigned enoughLanes = 8;

/// Whether the value is a constant in each copy of the body.
bool followsFromCounter(const Value *value, const Loop &loop, ScalarEvolution &evolution,
                        unsigned depth = 0) {
  constexpr unsigned maxDepth = 6;
  const auto *step = dyn_cast<Instruction>(value);
  if (!step || !loop.contains(step) || depth > maxDepth)
    return isa<Constant>(value);
  if (isa<PHINode>(step)) {
    const auto *counter =
        step->getType()->isIntegerTy()
            ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(const_cast<Value *>(value)))
            : nullptr;
    return counter && all_of(counter->operands(), IsaPred<SCEVConstant>);
  }
  if (const auto *load = dyn_cast<LoadInst>(step)) {
    const auto *table = dyn_cast<GlobalVariable>(getUnderlyingObject(load->getPointerOperand()));
    if (!table || !table->isConstant())
      return false;
  }
  return !isa<CallBase>(step) && all_of(step->operand_values(), [&](const Value *operand) {
    return followsFromCounter(operand, loop, evolution, depth + 1);
  });
}

bool walksElements(const Instruction &access, const SCEV *address) {
  const auto *walk = dyn_cast<SCEVAddRecExpr>(address);
  const auto *stride =
      walk && walk->isAffine() ? dyn_cast<SCEVConstant>(walk->getOperand(1)) : nullptr;
  const TypeSize size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  return stride && stride->getAPInt().abs() == size.getKnownMinValue();
}

class NestSurvey {
public:
  NestSurvey(Loop &loop, LoopStandardAnalysisResults &analyses)
      : loop_(loop), analyses_(analyses) {}

  bool favoursUnrolling() {
    const unsigned iterations = analyses_.SE.getSmallConstantTripCount(&loop_);
    if (iterations == 0 || iterations > maxIterations || !loop_.getExitingBlock())
      return false;
    size_t size = 0;
    for (BasicBlock *block : loop_.blocks()) {
      size += block->size();
      if (size * iterations > maxInstructions ||
          !all_of(*block, [&](Instruction &instruction) { return admits(instruction); }))
        return false;
    }
    // Where arrays may overlap, the loop and the block each need a guard, and so are priced.
    return !mayOverlap() && (iterations < enoughLanes || isIrregular_);
  }

private:
  bool admits(Instruction &instruction) {
    if (const auto *branch = dyn_cast<BranchInst>(&instruction)) {
      if (branch->isUnconditional() || loop_.isLoopExiting(branch->getParent()))
        return true;
      // Only the loop vectorizer turns branches into masks.
      isIrregular_ = true;
      return followsFromCounter(branch->getCondition(), loop_, analyses_.SE);
    }
    if (isa<SelectInst>(instruction))
      isIrregular_ |= followsFromCounter(instruction.getOperand(0), loop_, analyses_.SE);
    Value *pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer)
      return !instruction.isTerminator() &&
             (!instruction.mayWriteToMemory() || isa<IntrinsicInst>(instruction));
    (isa<StoreInst>(instruction) ? stores_ : loads_).push_back(&instruction);
    isIrregular_ |= isa<AllocaInst>(getUnderlyingObject(pointer));
    const SCEV *address = analyses_.SE.getSCEV(pointer);
    if (analyses_.SE.isLoopInvariant(address, &loop_))
      return true;
    if (const auto *walk = dyn_cast<SCEVAddRecExpr>(address); walk && walk->isAffine()) {
      isIrregular_ |= !walksElements(instruction, address);
      return true;
    }
    const auto *element = dyn_cast<GetElementPtrInst>(pointer);
    isIrregular_ |=
        element && all_of(element->indices(), [&](const Use &index) {
          return loop_.isLoopInvariant(index) || followsFromCounter(index, loop_, analyses_.SE);
        });
    return true;
  }

  bool mayOverlap() const {
    const auto objectOf = [](const Instruction *access) {
      return MemoryLocation::getBeforeOrAfter(
          getUnderlyingObject(getLoadStorePointerOperand(access)), access->getAAMetadata());
    };
    const SmallSetVector<MemoryLocation, 4> written(from_range, map_range(stores_, objectOf));
    const SmallSetVector<MemoryLocation, 4> read(from_range, map_range(loads_, objectOf));
    return any_of(written, [&](const MemoryLocation &target) {
      return any_of(concat<const MemoryLocation>(read, written), [&](const MemoryLocation &other) {
        return other.Ptr != target.Ptr && !analyses_.AA.isNoAlias(target, other);
      });
    });
  }

  Loop &loop_;
  LoopStandardAnalysisResults &analyses_;
  SmallVector<const Instruction *, 16> loads_;
  SmallVector<const Instruction *, 16> stores_;
  bool isIrregular_ = false;
};

} // namespace

bool takesStrides(const Loop &loop, ScalarEvolution &evolution) {
  return any_of(loop.blocks(), [&](BasicBlock *block) {
    return any_of(
        make_filter_range(*block, IsaPred<LoadInst, StoreInst>), [&](Instruction &access) {
          const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(&access));
          return !evolution.isLoopInvariant(address, &loop) && !walksElements(access, address);
        });
  });
}

bool isSmallNest(Loop &loop, LoopStandardAnalysisResults &analyses) {
  return loop.isOutermost() && loop.isInnermost() && NestSurvey(loop, analyses).favoursUnrolling();
}

} // namespace lanewise::vectorize
