//     v = load p where m                  v = freeze (load p where m)
//     store q                             store q
//     r = select m, v, other              r = select m, v, other
//
// LLVM 22's InstCombine turns such a select into a new masked load, at the place of the select,
// whatever was stored in between. It also makes such selects from other users. It does not look
// through a freeze.
#include "vectorize/workarounds/faults.hpp"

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

bool pinMaskedLoad(Instruction &instruction, Destination /*destination*/) {
  if (!asIntrinsic(instruction, Intrinsic::masked_load) ||
      all_of(instruction.users(), IsaPred<FreezeInst>) || isSpentBeforeWrite(instruction))
    return false;
  auto *pinned = new FreezeInst(&instruction, "", std::next(instruction.getIterator()));
  instruction.replaceUsesWithIf(pinned, [&](const Use &use) { return use.getUser() != pinned; });
  return true;
}

} // namespace lanewise::vectorize
