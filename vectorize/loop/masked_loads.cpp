//     v = load p where m                  v = freeze (load p where m)
//     store q                             store q
//     r = select m, v, other              r = select m, v, other
//
// LLVM 22's InstCombine turns such a select into a new masked load, at the place of the select,
// whatever was stored in between. It also makes such selects from other users. It does not look
// through a freeze.
#include "vectorize/loop/masked_loads.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether all that is computed from the load is used up by the first write that follows it.
bool isSpentBeforeWrite(const Instruction &load) {
  constexpr unsigned maxDistance = 256;
  SmallPtrSet<const User *, 16> waiting(from_range, load.users());
  const Instruction *next = load.getNextNode();
  for (unsigned distance = 0; distance < maxDistance && !next->isTerminator() && !waiting.empty();
       ++distance, next = next->getNextNode()) {
    if (waiting.erase(next))
      waiting.insert_range(next->users());
    if (next->mayWriteToMemory())
      break;
  }
  return waiting.empty();
}

} // namespace

PreservedAnalyses PinMaskedLoadsPass::run(Function &function,
                                          FunctionAnalysisManager & /*analyses*/) {
  SmallVector<Instruction *> exposed;
  for (Instruction &instruction : instructions(function))
    if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call && call->getIntrinsicID() == Intrinsic::masked_load && !isSpentBeforeWrite(*call))
      exposed.push_back(&instruction);
  for (Instruction *load : exposed) {
    auto *pinned = new FreezeInst(load, "", std::next(load->getIterator()));
    load->replaceUsesWithIf(pinned, [&](const Use &use) { return use.getUser() != pinned; });
  }
  return exposed.empty() ? PreservedAnalyses::all() : PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace lanewise::vectorize
