// A verdict on line 2,055 of stl_algobase.h helps nobody, and all calls of std::find would share
// it. So each of the user's calls gets its own copy of the library's functions on the way to a
// loop, and every instruction there has the place of that call:
//
//     a.cpp:7  std::find -> __find_if -> loop        a.cpp:7  find.1 -> __find_if.1 -> loop
//     a.cpp:9  std::find ---^                   =>   a.cpp:9  find.2 -> __find_if.2 -> loop
//
// The library's other functions lose their places, and take their caller's when they are inlined.
#include "jit/frontend/library_loops.hpp"

#include "jit/frontend/reach.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

using Functions = SmallPtrSetImpl<Function *>;

bool hasLoop(const Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

/// Those that have a loop, or call one that has without leaving the library.
SmallPtrSet<Function *, 16> leadingToLoops(const Functions &library) {
  SmallVector<Function *> pending(
      make_filter_range(library, [](const Function *each) { return hasLoop(*each); }));
  SmallPtrSet<Function *, 16> found(from_range, pending);
  while (!pending.empty())
    for (User *user : pending.pop_back_val()->users())
      if (auto *call = dyn_cast<CallBase>(user);
          call && library.contains(call->getFunction()) && found.insert(call->getFunction()).second)
        pending.push_back(call->getFunction());
  return found;
}

void placeAt(Function &function, const DILocation &site) {
  DISubprogram *owner = MDNode::replaceWithDistinct(site.getScope()->getSubprogram()->clone());
  function.setSubprogram(owner);
  LLVMContext &context = function.getContext();
  DILocation *place = DILocation::get(context, site.getLine(), site.getColumn(),
                                      DILexicalBlockFile::get(context, owner, site.getFile(), 0));
  for (Instruction &instruction : instructions(function)) {
    instruction.setDebugLoc(place);
    updateLoopMetadataDebugLocations(
        instruction, [&](Metadata *old) { return isa<DILocation>(old) ? place : old; });
  }
}

class Copier {
public:
  explicit Copier(const Functions &looping) : looping_(looping) {}

  [[nodiscard]] SmallVector<CallBase *> callsIn(Function &function) const {
    SmallVector<CallBase *> calls;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && call->getDebugLoc() && looping_.contains(call->getCalledFunction()))
        calls.push_back(call);
    return calls;
  }

  void copyFor(CallBase &site) {
    SmallDenseMap<Function *, Function *> copies;
    for (SmallVector<CallBase *> pending{&site}; !pending.empty() && budget_ > 0;) {
      CallBase *call = pending.pop_back_val();
      Function *&copy = copies[call->getCalledFunction()];
      if (!copy) {
        ValueToValueMapTy values;
        copy = CloneFunction(call->getCalledFunction(), values);
        copy->setLinkage(GlobalValue::InternalLinkage);
        copy->setComdat(nullptr);
        placeAt(*copy, *site.getDebugLoc());
        budget_ -= copy->getInstructionCount();
        append_range(pending, callsIn(*copy));
      }
      call->setCalledFunction(copy);
    }
  }

private:
  const Functions &looping_;
  /// In instructions. Past it, calls share the library's code, and its loops keep their own places.
  std::int64_t budget_ = 100'000;
};

} // namespace

void placeLibraryLoops(Module &module, const Functions &library) {
  const SmallPtrSet<Function *, 16> looping = leadingToLoops(library);
  for (Function *function : library)
    if (!looping.contains(function))
      stripDebugInfo(*function);
  if (looping.empty())
    return;
  Copier copier(looping);
  SmallVector<CallBase *> sites;
  for (Function &function : module)
    if (!library.contains(&function))
      append_range(sites, copier.callsIn(function));
  for (CallBase *site : sites)
    copier.copyFor(*site);
  dropUnreached(module);
}

} // namespace lanewise::jit
