#include "vectorize/normalize/body.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

bool isPlain(const Instruction &instruction) {
  if (isa<LoadInst, StoreInst>(instruction)) {
    const Type *type = getLoadStoreType(&instruction);
    return !instruction.isVolatile() && !instruction.isAtomic() &&
           getLoadStoreAddressSpace(&instruction) == 0 &&
           (type->isIntOrPtrTy() || type->isIEEELikeFPTy()) &&
           instruction.getDataLayout().typeSizeEqualsStoreSize(getLoadStoreType(&instruction));
  }
  if (instruction.isTerminator())
    return isa<BranchInst, SwitchInst>(instruction);
  if (isa<AssumeInst, NoAliasScopeDeclInst>(instruction))
    return true;
  const auto *call = dyn_cast<CallInst>(&instruction);
  return !instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects() &&
         !isa<AllocaInst>(instruction) &&
         !(call && (call->isConvergent() || call->cannotDuplicate()));
}

} // namespace

std::optional<Body> Body::of(Loop &loop, const LoopInfo &loops) {
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm())
    return std::nullopt;
  constexpr size_t maxInstructions = 600;
  size_t size = 0;
  Body body{loop.getLoopPreheader(), {}};
  LoopBlocksRPO order(&loop);
  order.perform(&loops);
  for (BasicBlock *block : order) {
    size += block->size();
    const auto isEarlier = [&](const BasicBlock *from) { return is_contained(body.blocks, from); };
    if (size > maxInstructions || !all_of(*block, isPlain) || block->hasAddressTaken() ||
        (block != loop.getHeader() && !all_of(predecessors(block), isEarlier)))
      return std::nullopt;
    body.blocks.push_back(block);
  }
  return body;
}

bool Body::contains(const Value *value) const {
  const auto *instruction = dyn_cast<Instruction>(value);
  return instruction && is_contained(blocks, instruction->getParent());
}

SmallVector<Instruction *> Body::instructions() const {
  SmallVector<Instruction *> all;
  for (BasicBlock *block : blocks)
    append_range(all, make_pointer_range(*block));
  return all;
}

SmallVector<Instruction *> Body::accesses() const {
  return filter_to_vector(instructions(), IsaPred<LoadInst, StoreInst>);
}

Value *Body::next(const PHINode &phi) const { return phi.getIncomingValueForBlock(latch()); }

bool Body::feeds(const Value *value, function_ref<bool(const Use &)> isGoal) const {
  SmallVector<const Value *> pending{value};
  SmallPtrSet<const Value *, 16> seen;
  while (!pending.empty())
    for (const Use &use : pending.pop_back_val()->uses()) {
      const User *user = use.getUser();
      if (!contains(user))
        continue;
      if (isGoal(use))
        return true;
      if (!isa<LoadInst>(user) && seen.insert(user).second)
        pending.push_back(user);
    }
  return false;
}

bool Body::feedsAddress(const Value *value) const {
  return feeds(value,
               [](const Use &use) { return getLoadStorePointerOperand(use.getUser()) == use; });
}

Body::Values Body::trace(Value *atHeader, Update update) const {
  Values atEnd;
  const auto atStartOf = [&](BasicBlock *block) -> Value * {
    const auto incoming =
        map_to_vector(predecessors(block), [&](BasicBlock *from) { return atEnd[from]; });
    if (is_contained(incoming, nullptr))
      return nullptr;
    if (all_equal(incoming))
      return incoming.front();
    PHINode *join = PHINode::Create(incoming.front()->getType(), 2, "join", block->begin());
    for (BasicBlock *from : predecessors(block))
      join->addIncoming(atEnd[from], from);
    return join;
  };
  for (BasicBlock *block : blocks) {
    Value *value = block == header() ? atHeader : atStartOf(block);
    for (Instruction &instruction : make_early_inc_range(*block))
      value = update(instruction, value);
    atEnd[block] = value;
  }
  return atEnd;
}

Body::Values Body::carry(Value *initial, Update update) const {
  PHINode *phi = PHINode::Create(initial->getType(), 2, "carried", header()->begin());
  Values atEnd = trace(phi, update);
  for (BasicBlock *from : predecessors(header()))
    phi->addIncoming(from == latch() ? atEnd[from] : initial, from);
  return atEnd;
}

std::int64_t bytesOf(const Instruction *access) {
  return access->getDataLayout().getTypeStoreSize(getLoadStoreType(access)).getFixedValue();
}

} // namespace lanewise::vectorize
