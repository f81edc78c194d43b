//     if (a[i] > a[best]) best = i;        if (a[i] > top) best = i, top = a[i];
//
// If the loop writes nothing that the load could read, then what it reads after `best` is chosen is
// what it would have read at the chosen index. That must be a value which the iteration has loaded
// anyway. The first value is loaded ahead of the loop, as the first iteration would load it.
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

  bool carry(PHINode &index, SelectInst &choice, LoadInst &load) {
    const bool keepsOnTrue = choice.getTrueValue() == &index;
    BasicBlock *entry = loop_.getLoopPreheader();
    const SCEV *first = addressWith(load, index, index.getIncomingValueForBlock(entry));
    if (!load.isSimple() || first == evolution_.getSCEV(load.getPointerOperand()) ||
        !evolution_.isLoopInvariant(first, &loop_) || isOverwritten(load) ||
        !isGuaranteedToExecuteForEveryIteration(&load, &loop_))
      return false;
    LoadInst *fresh = loadOf(addressWith(load, index, choice.getOperand(keepsOnTrue ? 2 : 1)),
                             load.getType(), choice);
    SCEVExpander expander(evolution_, "best");
    if (!fresh || !expander.isSafeToExpandAt(first, entry->getTerminator()))
      return false;

    IRBuilder<> ir(entry->getTerminator());
    Value *initial = ir.CreateAlignedLoad(
        load.getType(), expander.expandCodeFor(first, nullptr, entry->getTerminator()),
        load.getAlign());
    PHINode *value = PHINode::Create(load.getType(), 2, "best", loop_.getHeader()->begin());
    ir.SetInsertPoint(&choice);
    value->addIncoming(initial, entry);
    value->addIncoming(ir.CreateSelect(choice.getCondition(),
                                       keepsOnTrue ? cast<Value>(value) : fresh,
                                       keepsOnTrue ? cast<Value>(fresh) : value),
                       loop_.getLoopLatch());
    load.replaceAllUsesWith(value);
    evolution_.forgetLoop(&loop_);
    load.eraseFromParent();
    return true;
  }

private:
  const SCEV *addressWith(LoadInst &load, PHINode &index, Value *value) {
    ValueToSCEVMapTy substitution{{&index, evolution_.getSCEV(value)}};
    return SCEVParameterRewriter::rewrite(evolution_.getSCEV(load.getPointerOperand()), evolution_,
                                          substitution);
  }

  bool isOverwritten(const LoadInst &load) {
    const auto anywhere = MemoryLocation::getBeforeOrAfter(
        getUnderlyingObject(load.getPointerOperand()), load.getAAMetadata());
    return any_of(loop_.blocks(), [&](const BasicBlock *block) {
      return any_of(*block, [&](const Instruction &other) {
        return other.mayWriteToMemory() && isModSet(aliases_.getModRefInfo(&other, anywhere));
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

PreservedAnalyses carryChosenLoads(const PassContext &pass) {
  bool changed = false;
  for (Loop *loop : pass.get<LoopAnalysis>().getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->getLoopLatch() || !loop->getLoopPreheader())
      continue;
    for (PHINode &index : loop->getHeader()->phis()) {
      auto *choice = dyn_cast<SelectInst>(index.getIncomingValueForBlock(loop->getLoopLatch()));
      if (!choice || !index.getType()->isIntOrPtrTy() ||
          !is_contained(drop_begin(choice->operands()), &index))
        continue;
      for (Instruction &instruction : make_early_inc_range(*loop->getHeader()))
        if (auto *load = dyn_cast<LoadInst>(&instruction))
          changed |= Carrier(*loop, pass.function, pass.analyses).carry(index, *choice, *load);
    }
  }
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
