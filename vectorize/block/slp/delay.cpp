// A vector is ready only when its last lane is, which may be after the first lane's users:
//
//     a = f(0);  u = a >> 1;  b = f(1);   =>   [a, b] = f([0, 1]);  u = a >> 1;
//
// An instruction that touches no memory and cannot trap gives the same value further down.
#include "vectorize/block/slp/delay.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace lanewise::vectorize::slp {

bool replaceLate(Draft &draft, Instruction &old, Value *value) {
  if (draft.dominates(value, &old)) {
    draft.replace(old, value);
    return true;
  }
  auto *ready = cast<Instruction>(value);
  if (ready->getParent() != old.getParent())
    return false;
  constexpr size_t maxUsers = 32;
  SmallSetVector<Instruction *, 8> reached;
  reached.insert(&old);
  for (size_t next = 0; next < reached.size(); ++next)
    for (User *user : reached[next]->users()) {
      auto *early = cast<Instruction>(user);
      if (early->getParent() != old.getParent() || isa<PHINode>(early) ||
          draft.precedes(ready, early))
        continue;
      if (early == ready || reached.size() > maxUsers || early->mayReadOrWriteMemory() ||
          !isSafeToSpeculativelyExecute(early))
        return false;
      reached.insert(early);
    }
  auto users = reached.takeVector();
  sort(users, [&](Instruction *a, Instruction *b) { return draft.precedes(a, b); });
  SmallDenseMap<const Value *, Value *, 8> copies{{&old, value}};
  IRBuilderBase &ir = draft.at(ready->getNextNode());
  for (Instruction *user : drop_begin(users)) {
    Instruction *copy = user->clone();
    for (Use &operand : copy->operands())
      operand = copies.lookup_or(operand, operand.get());
    copies[user] = ir.Insert(copy);
  }
  for (Instruction *user : users)
    for (Use &use : make_early_inc_range(user->uses()))
      if (!copies.contains(use.getUser()))
        draft.replace(use, copies[user]);

  return true;
}

} // namespace lanewise::vectorize::slp
