// Follows accumulators through the code after their loop. If that only ever combines all of them,
// by their own operation, it cannot tell which of them took a term.
#include "vectorize/loop/reshape/reshape.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isProductSum(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  return call && call->getIntrinsicID() == Intrinsic::fmuladd && call->hasAllowReassoc();
}

/// The opcode and intrinsic of an operation that takes its terms in any order; else zeros.
std::pair<unsigned, Intrinsic::ID> operatorOf(const Value *value) {
  if (isProductSum(value))
    return {Instruction::FAdd, 0};
  const auto *operation = dyn_cast<Instruction>(value);
  if (!operation || !operation->isAssociative() || !operation->isCommutative())
    return {};
  const auto *call = dyn_cast<IntrinsicInst>(operation);
  return {operation->getOpcode(), call ? call->getIntrinsicID() : 0};
}

/// For each value, a bit for each accumulator that it includes.
using Parts = MapVector<Value *, std::uint64_t>;

bool isSound(const LoopPlan &plan, const Parts &parts, std::uint64_t all, Instruction *value) {
  const Loop &loop = plan.loop;
  const auto takesIt = [&](User *user) {
    return loop.contains(cast<Instruction>(user)) ? loop.contains(value) : parts.contains(user);
  };
  if (parts.lookup(value) != all && !all_of(value->users(), takesIt))
    return false;
  if (loop.contains(value))
    return true;
  if (isProductSum(value))
    return !parts.contains(value->getOperand(0)) && !parts.contains(value->getOperand(1));
  const auto *phi = dyn_cast<PHINode>(value);
  if (!phi)
    return !(parts.lookup(value->getOperand(0)) & parts.lookup(value->getOperand(1)));
  const SmallPtrSet<BasicBlock *, 1> entry{loop.getLoopPreheader()};
  return !plan.analyses.dominators.dominates(phi->getParent(), loop.getHeader()) &&
         all_of(phi->incoming_values(), [&](const Use &use) {
           return parts.lookup(use) == parts.lookup(value) ||
                  !isPotentiallyReachable(loop.getLoopLatch(), phi->getIncomingBlock(use), &entry);
         });
}

} // namespace

bool pool(LoopPlan &plan, ArrayRef<PHINode *> accumulators) {
  const Loop &loop = plan.loop;
  if (accumulators.size() > 64 || loop.getExitingBlock() != loop.getLoopLatch())
    return false;
  const auto all = maskTrailingOnes<std::uint64_t>(accumulators.size());
  Parts parts;
  for (const auto [index, phi] : enumerate(accumulators)) {
    if (!phi || phi->isUsedOutsideOfBlock(phi->getParent()))
      return false;
    parts[phi->getIncomingValueForBlock(loop.getLoopLatch())] = std::uint64_t{1} << index;
  }
  const auto own = operatorOf(parts.front().first);
  const auto isLike = [&](const Value *value) { return own.first && operatorOf(value) == own; };
  if (!all_of(make_first_range(parts), isLike))
    return false;

  constexpr size_t maxValues = 200;
  for (bool changed = true; changed;) {
    const auto before = to_vector(parts);
    for (const auto &[value, some] : before)
      for (User *user : value->users())
        if ((some != all || parts.contains(user)) && !loop.contains(cast<Instruction>(user)) &&
            (isa<PHINode>(user) || isLike(user)))
          parts[user] |= some;
    changed = !equal(before, parts);
    if (parts.size() > maxValues)
      return false;
  }
  const auto values = map_to_vector(make_first_range(parts), CastTo<Instruction>);
  if (!all_of(values, [&](Instruction *value) { return isSound(plan, parts, all, value); }))
    return false;

  // A partial sum may now overflow where it did not.
  SmallVector<WeakVH> sums(values.begin(), values.end());
  for (BasicBlock *block : loop.blocks())
    append_range(sums, make_filter_range(make_pointer_range(*block), isLike));
  plan.stretch->onCommit([sums] {
    for (Value *sum : sums)
      if (sum && sum->getType()->isIntegerTy())
        cast<Instruction>(sum)->dropPoisonGeneratingFlags();
  });
  return true;
}

} // namespace lanewise::vectorize
