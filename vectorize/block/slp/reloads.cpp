// Scalar code loads a value again after each store that may have changed it. Behind a guard it has
// not:
//
//     y[0] = x[0] * *k;  y[1] = x[1] * *k;   =>   t = *k;  y[0] = x[0] * t;  y[1] = x[1] * t;
//
// The guard says that a load misses the earlier stores of other streams. Those of its own stream
// are at known offsets, and any write that the guard has not tested ends all that is known.
#include "vectorize/block/slp/reloads.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

/// The last access to each offset of each stream, for as long as its value is in memory.
class Contents {
public:
  /// Returns an earlier access that has the value of this one, if it is a load.
  Instruction *visit(Instruction &access, Address address) {
    const auto [stream, offset] = address;
    if (isa<StoreInst>(access))
      known_.erase(known_.lower_bound({stream, offset - widest_ + 1}),
                   known_.lower_bound({stream, offset + bytesOf(access)}));
    widest_ = std::max(widest_, bytesOf(access));
    const auto [entry, isNew] = known_.try_emplace({stream, offset}, &access);
    return !isNew && getLoadStoreType(entry->second) == access.getType() ? entry->second : nullptr;
  }
  void forget() { known_.clear(); }

private:
  std::map<std::pair<unsigned, std::int64_t>, Instruction *> known_;
  std::int64_t widest_ = 1;
};

/// An earlier instruction that computes the same from `shared`, which is one of the operands.
Instruction *twinOf(Instruction &instruction, Value &shared) {
  if (instruction.mayReadOrWriteMemory() || instruction.mayHaveSideEffects() ||
      instruction.isTerminator() || isa<PHINode>(instruction))
    return nullptr;
  unsigned budget = 64;
  for (User *user : shared.users()) {
    auto *other = cast<Instruction>(user);
    if (budget-- == 0)
      break;
    if (other->getParent() == instruction.getParent() && other->comesBefore(&instruction) &&
        other->isIdenticalTo(&instruction))
      return other;
  }
  return nullptr;
}

} // namespace

void removeReloads(GuardedAccesses &accesses) {
  Streams streams;
  DenseMap<const Instruction *, Address> guarded;
  for (const Instruction *access : make_first_range(accesses))
    guarded[access] = streams.addressOf(*access);
  SmallPtrSet<Value *, 32> shared;
  SmallPtrSet<Instruction *, 32> replaced;
  Contents contents;
  for (Instruction &instruction : *accesses.front().first->getParent()) {
    Instruction *twin = nullptr;
    if (guarded.contains(&instruction))
      twin = contents.visit(instruction, guarded.lookup(&instruction));
    else if (instruction.mayWriteToMemory() && !isa<NoAliasScopeDeclInst, AssumeInst>(instruction))
      contents.forget();
    for (Value *operand : instruction.operand_values())
      if (!twin && shared.contains(operand))
        twin = twinOf(instruction, *operand);
    if (!twin)
      continue;
    Value *value = isa<StoreInst>(twin) ? twin->getOperand(0) : twin;
    if (value == twin)
      combineMetadataForCSE(twin, &instruction, /*DoesKMove=*/false);
    instruction.replaceAllUsesWith(value);
    replaced.insert(&instruction);
    if (!isa<Constant>(value))
      shared.insert(value);
    instruction.dropAllReferences();
  }
  erase_if(accesses, [&](const auto &access) { return replaced.contains(access.first); });
  for (Instruction *instruction : replaced)
    instruction->eraseFromParent();
}

} // namespace lanewise::vectorize::slp
