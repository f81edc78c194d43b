// A vector is ready only when its last lane is, and the stores of a bundle happen at once. Scalar
// code may stand in the way of both:
//
//     a = f(0);  *p = a;  b = f(1);   =>   [a, b] = f([0, 1]);  *p = a;
//
// What depends on the early lanes, through values or through memory, moves below the bundle and
// keeps its order. That fails if the bundle in turn depends on one of those, which is a cycle.
#include "vectorize/block/slp/scheduler.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

bool isMovable(const Instruction &instruction) {
  return hasFixedSize(instruction)
             ? !endsStretch(instruction)
             : !instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects() &&
                   !isa<AllocaInst>(instruction);
}

/// Instructions that have to wait.
class Waiting {
public:
  explicit Waiting(Memory &memory) : memory_(memory) {}

  void add(Instruction &instruction) {
    members_.insert(&instruction);
    if (hasFixedSize(instruction))
      accesses_.push_back(&instruction);
    isPure_ &= !hasFixedSize(instruction) && isSafeToSpeculativelyExecute(&instruction);
  }

  /// Whether an instruction that comes later has to wait for them.
  bool holds(Instruction &later) const {
    const auto isMember = [&](Value *operand) {
      return isa<Instruction>(operand) && members_.contains(cast<Instruction>(operand));
    };
    return any_of(later.operand_values(), isMember) || (!isPure_ && endsStretch(later)) ||
           any_of(accesses_, [&](Instruction *access) { return memory_.orders(*access, later); });
  }

  ArrayRef<Instruction *> members() const { return members_.getArrayRef(); }

private:
  Memory &memory_;
  SmallSetVector<Instruction *, 16> members_;
  SmallVector<Instruction *, 8> accesses_;
  bool isPure_ = true;
};

} // namespace

/// Moves all that depends on the roots to just after `place`.
bool Scheduler::sink(ArrayRef<Instruction *> roots, Roots fate, Instruction *place) {
  constexpr unsigned maxDistance = 1024;
  constexpr size_t maxMoves = 64;
  const SmallPtrSet<Instruction *, 16> isRoot(from_range, roots);
  Instruction *next =
      *min_element(roots, [&](Instruction *a, Instruction *b) { return draft_.precedes(a, b); });
  Waiting staying(memory_);
  Waiting moving(memory_);
  for (unsigned distance = 0; next != place; next = next->getNextNode()) {
    --budget_;
    if (++distance > maxDistance || moving.members().size() > maxMoves)
      return false;
    if (isRoot.contains(next) && fate == Roots::Stay) {
      if (moving.holds(*next))
        return false;
      staying.add(*next);
    } else if (isRoot.contains(next) || moving.holds(*next) || staying.holds(*next)) {
      if (!isMovable(*next))
        return false;
      moving.add(*next);
    }
  }
  if (moving.holds(*place))
    return false;
  Instruction *after = place->getNextNode();
  for (Instruction *instruction : moving.members())
    draft_.move(*instruction, *after);
  return true;
}

bool Scheduler::serve(ArrayRef<Use *> uses, Value *value) {
  SmallVector<Instruction *, 8> early;
  for (const Use *use : uses) {
    auto *user = cast<Instruction>(use->getUser());
    const auto *phi = dyn_cast<PHINode>(user);
    if (draft_.dominates(value, phi ? phi->getIncomingBlock(*use)->getTerminator() : user))
      continue;
    if (phi || user == value || user->getParent() != cast<Instruction>(value)->getParent())
      return false;
    early.push_back(user);
  }
  return early.empty() || sink(early, Roots::Move, cast<Instruction>(value));
}

bool Scheduler::replace(Instruction &old, Value *value) {
  if (!serve(SmallVector<Use *>(make_pointer_range(old.uses())), value))
    return false;
  draft_.replace(old, value);
  return true;
}

bool Scheduler::join(ArrayRef<Instruction *> stores, Instruction *last) {
  return memory_.canMove(stores, last) || sink(stores, Roots::Stay, last);
}

} // namespace lanewise::vectorize::slp
