//     out[i] = v;                          out[i] = v > 1 ? 1 : v;
//     if (v > 1) out[i] = 1, count++;      if (v > 1) count++;
//
// The stores move down to where their paths have joined. That is right if nothing on the way leaves
// the loop or may touch the element.
#include "vectorize/normalize/body.hpp"
#include "vectorize/normalize/normalize.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Merger {
public:
  Merger(Loop &loop, const Body &body, Function &function, FunctionAnalysisManager &analyses)
      : loop_(loop), body_(body), evolution_(analyses.getResult<ScalarEvolutionAnalysis>(function)),
        aliases_(analyses.getResult<AAManager>(function)),
        dominators_(analyses.getResult<DominatorTreeAnalysis>(function)) {}

  bool run() {
    MapVector<std::pair<const SCEV *, Type *>, SmallVector<Instruction *, 2>> elements;
    for (Instruction *store : filter_to_vector(body_.accesses(), IsaPred<StoreInst>))
      elements[{evolution_.getSCEV(store->getOperand(1)), getLoadStoreType(store)}].push_back(
          store);
    bool changed = false;
    for (const auto &[element, stores] : elements)
      if (BasicBlock *join = stores.size() > 1 ? joinOf(stores) : nullptr)
        changed |= merge(stores, element.first, join);
    return changed;
  }

private:
  /// The first block after the stores that every path gets to, if they can move there.
  BasicBlock *joinOf(ArrayRef<Instruction *> stores) {
    SmallPtrSet<const BasicBlock *, 8> someHave;
    SmallPtrSet<const BasicBlock *, 8> allHave;
    size_t passed = 0;
    for (BasicBlock *block : body_.blocks) {
      const auto from = predecessors(block);
      bool some = any_of(from, [&](const BasicBlock *last) { return someHave.contains(last); });
      bool all = all_of(from, [&](const BasicBlock *last) { return allHave.contains(last); });
      if (passed == stores.size() && dominators_.dominates(block, body_.latch()))
        return all ? block : nullptr;
      for (Instruction &instruction : *block)
        if (is_contained(stores, &instruction)) {
          some = all = true;
          ++passed;
        } else if (some && mayTouch(instruction, stores)) {
          return nullptr;
        }
      if (some && loop_.isLoopExiting(block))
        return nullptr;
      if (some)
        someHave.insert(block);
      if (all)
        allHave.insert(block);
    }
    return nullptr;
  }

  bool mayTouch(const Instruction &other, ArrayRef<Instruction *> stores) {
    return isa<LoadInst, StoreInst>(other) && any_of(stores, [&](const Instruction *store) {
             return !aliases_.isNoAlias(MemoryLocation::get(store), MemoryLocation::get(&other));
           });
  }

  bool merge(ArrayRef<Instruction *> stores, const SCEV *element, BasicBlock *join) {
    Instruction *place = &*join->getFirstInsertionPt();
    SCEVExpander expander(evolution_, "merged");
    Value *address = stores.front()->getOperand(1);
    if (!dominators_.dominates(address, place)) {
      if (!expander.isSafeToExpandAt(element, place))
        return false;
      address = expander.expandCodeFor(element, nullptr, place);
    }
    Value *value = body_.trace(nullptr, [&](Instruction &instruction, Value *known) {
      return is_contained(stores, &instruction) ? instruction.getOperand(0) : known;
    })[join];
    StoreInst *merged = IRBuilder<>(place).CreateAlignedStore(value, address, Align(1));
    AAMDNodes tags = stores.front()->getAAMetadata();
    merged->setDebugLoc(stores.front()->getDebugLoc());
    for (Instruction *store : stores) {
      tags = tags.merge(store->getAAMetadata());
      store->eraseFromParent();
    }
    merged->setAAMetadata(tags);
    return true;
  }

  Loop &loop_;
  const Body &body_;
  ScalarEvolution &evolution_;
  AAResults &aliases_;
  DominatorTree &dominators_;
};

} // namespace

PreservedAnalyses mergeStores(const PassContext &pass) {
  const LoopInfo &loops = pass.get<LoopAnalysis>();
  bool changed = false;
  for (Loop *loop : loops.getLoopsInPreorder())
    if (const auto body = Body::of(*loop, loops); body && body->blocks.size() > 1)
      changed |= Merger(*loop, *body, pass.function, pass.analyses).run();
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
