// Keeps in a variable what the next iteration would load.
//
//     if (a[i] > a[best]) best = i;        if (a[i] > top) best = i, top = a[i];
//     y[r][c] = f(y[r][c - 1]);            y[r][c] = left = f(left);
//
// If the loop writes nothing else that the load could read, then the next value is one that this
// iteration has loaded or stored anyway. The first is loaded ahead of the loop, as the first
// iteration would load it.
//
// The second form is for the loops around a recurrence, whose lanes can then be rows. In the
// vectorized loop itself, a reshaping does more.
#include "vectorize/loop/hints.hpp"
#include "vectorize/loop/scalar_ir.hpp"
#include "vectorize/normalize/normalize.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Carrier {
public:
  Carrier(Loop &loop, Function &function, FunctionAnalysisManager &analyses)
      : loop_(loop), evolution_(analyses.getResult<ScalarEvolutionAnalysis>(function)),
        aliases_(analyses.getResult<AAManager>(function)),
        dominators_(analyses.getResult<DominatorTreeAnalysis>(function)) {}

  bool carryChosen(PHINode &index, SelectInst &choice, LoadInst &load) {
    const bool keepsOnTrue = choice.getTrueValue() == &index;
    const SCEV *first =
        addressWith(load, index, index.getIncomingValueForBlock(loop_.getLoopPreheader()));
    if (first == evolution_.getSCEV(load.getPointerOperand()) || !mayCarry(load, first))
      return false;
    LoadInst *fresh = loadOf(addressWith(load, index, choice.getOperand(keepsOnTrue ? 2 : 1)),
                             load.getType(), choice);
    if (!fresh)
      return false;
    Value *value = replace(load, first);
    cast<PHINode>(value)->addIncoming(
        IRBuilder<>(&choice).CreateSelect(choice.getCondition(), keepsOnTrue ? value : fresh,
                                          keepsOnTrue ? fresh : value),
        loop_.getLoopLatch());
    return true;
  }

  bool carryStored(LoadInst &load) {
    const auto *address = dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(load.getPointerOperand()));
    const auto *step = address && address->getLoop() == &loop_
                           ? dyn_cast<SCEVConstant>(address->getStepRecurrence(evolution_))
                           : nullptr;
    if (!step || step->getAPInt().abs().ult(load.getDataLayout().getTypeStoreSize(load.getType())))
      return false;
    for (BasicBlock *block : loop_.blocks())
      for (Instruction &instruction : *block)
        if (auto *store = dyn_cast<StoreInst>(&instruction);
            store && store->isSimple() && getLoadStoreType(store) == load.getType() &&
            evolution_.getSCEV(store->getPointerOperand()) == address->getPostIncExpr(evolution_) &&
            dominators_.dominates(block, loop_.getLoopLatch()) &&
            mayCarry(load, address->getStart(), store)) {
          PHINode *value = replace(load, address->getStart());
          value->addIncoming(store->getValueOperand(), loop_.getLoopLatch());
          return true;
        }
    return false;
  }

private:
  bool mayCarry(const LoadInst &load, const SCEV *first, const StoreInst *source = nullptr) {
    return load.isSimple() && evolution_.isLoopInvariant(first, &loop_) &&
           isGuaranteedToExecuteForEveryIteration(&load, &loop_) && !isOverwritten(load, source) &&
           SCEVExpander(evolution_, "")
               .isSafeToExpandAt(first, loop_.getLoopPreheader()->getTerminator());
  }

  /// The caller gives the phi its next value.
  PHINode *replace(LoadInst &load, const SCEV *first) {
    Instruction *ahead = loop_.getLoopPreheader()->getTerminator();
    Value *address = SCEVExpander(evolution_, "first").expandCodeFor(first, nullptr, ahead);
    evolution_.forgetLoop(&loop_);
    evolution_.forgetValue(&load);
    PHINode *value = PHINode::Create(load.getType(), 2, "carried", loop_.getHeader()->begin());
    value->addIncoming(
        IRBuilder<>(ahead).CreateAlignedLoad(load.getType(), address, load.getAlign()),
        ahead->getParent());
    load.replaceAllUsesWith(value);
    load.eraseFromParent();
    return value;
  }

  const SCEV *addressWith(LoadInst &load, PHINode &index, Value *value) {
    ValueToSCEVMapTy substitution{{&index, evolution_.getSCEV(value)}};
    return SCEVParameterRewriter::rewrite(evolution_.getSCEV(load.getPointerOperand()), evolution_,
                                          substitution);
  }

  bool isOverwritten(const LoadInst &load, const StoreInst *source) {
    const auto anywhere = MemoryLocation::getBeforeOrAfter(
        getUnderlyingObject(load.getPointerOperand()), LastingTags(loop_.getBlocks()).of(load));
    return any_of(loop_.blocks(), [&](const BasicBlock *block) {
      return any_of(*block, [&](const Instruction &other) {
        return &other != source && other.mayWriteToMemory() &&
               isModSet(aliases_.getModRefInfo(&other, anywhere));
      });
    });
  }

  LoadInst *loadOf(const SCEV *address, const Type *type, const Instruction &ahead) {
    for (BasicBlock *block : loop_.blocks())
      for (Instruction &instruction : *block)
        if (auto *load = dyn_cast<LoadInst>(&instruction);
            load && load->isSimple() && load->getType() == type &&
            dominators_.dominates(load, &ahead) &&
            evolution_.getSCEV(load->getPointerOperand()) == address)
          return load;
    return nullptr;
  }

  Loop &loop_;
  ScalarEvolution &evolution_;
  AAResults &aliases_;
  DominatorTree &dominators_;
};

} // namespace

PreservedAnalyses carryLoads(const PassContext &pass) {
  bool changed = false;
  for (Loop *loop : pass.get<LoopAnalysis>().getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->getLoopLatch() || !loop->getLoopPreheader())
      continue;
    for (Instruction &instruction : make_early_inc_range(*loop->getHeader()))
      if (auto *load = dyn_cast<LoadInst>(&instruction);
          load && !loop->isOutermost() &&
          Carrier(*loop, pass.function, pass.analyses).carryStored(*load)) {
        pass.remark(*loop, "a load of the last store").addTechnique("carried value");
        addTechnique(*loop, "forwarded");
        changed = true;
      }
    for (PHINode &index : loop->getHeader()->phis()) {
      auto *choice = dyn_cast<SelectInst>(index.getIncomingValueForBlock(loop->getLoopLatch()));
      if (!choice || !index.getType()->isIntOrPtrTy() ||
          !is_contained(drop_begin(choice->operands()), &index))
        continue;
      for (Instruction &instruction : make_early_inc_range(*loop->getHeader()))
        if (auto *load = dyn_cast<LoadInst>(&instruction);
            load &&
            Carrier(*loop, pass.function, pass.analyses).carryChosen(index, *choice, *load)) {
          pass.remark(*loop, "a load at a chosen index").addTechnique("carried value");
          changed = true;
        }
    }
  }
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
