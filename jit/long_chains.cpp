// A core looks only so far ahead for work. If one long chain follows another, the second cannot
// start until the first is almost done.
//
//     a1; a2; ...; a99; b1; b2; ...; b99   =>   a1; b1; a2; b2; ...; a99; b99
//
// Only instructions without effects move, and only among each other.
#include "jit/long_chains.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

/// The most registers that the values of a run take at once, in this order.
unsigned pressureOf(ArrayRef<Instruction *> run, unsigned registerBits) {
  SmallPtrSet<const Value *, 32> live;
  const auto registersOf = [&](const Value *value) -> unsigned {
    return value->getType()->isVectorTy()
               ? divideCeil(value->getType()->getPrimitiveSizeInBits().getKnownMinValue(),
                            registerBits)
               : 0;
  };
  const SmallPtrSet<const User *, 32> own(from_range, run);
  unsigned now = 0;
  for (const Instruction *instruction : run)
    if (!all_of(instruction->users(), [&](const User *user) { return own.contains(user); }) &&
        live.insert(instruction).second)
      now += registersOf(instruction);
  unsigned most = now;
  for (const Instruction *instruction : reverse(run)) {
    now -= live.erase(instruction) ? registersOf(instruction) : 0;
    for (const Value *operand : instruction->operands())
      now += isa<Instruction>(operand) && live.insert(operand).second ? registersOf(operand) : 0;
    most = std::max(most, now);
  }
  return most;
}

void braid(SmallVectorImpl<Instruction *> &run, Instruction &end, unsigned registers,
           unsigned registerBits) {
  constexpr unsigned longChain = 40;
  if (run.size() < 2 * size_t{longChain})
    return;
  // Each goes as late as it can, so a short side branch stays close to its user.
  DenseMap<const User *, unsigned> heights;
  for (const Instruction *instruction : reverse(run)) {
    unsigned height = 1;
    for (const User *user : instruction->users())
      height = std::max(height, heights.lookup(user) + 1);
    heights[instruction] = height;
  }
  sort(run, [&](const Instruction *a, const Instruction *b) {
    return heights[a] != heights[b] ? heights[a] > heights[b] : a->comesBefore(b);
  });
  if (heights[run.front()] >= longChain && run.front()->getType()->isVectorTy() &&
      pressureOf(run, registerBits) <= registers / 2)
    for (Instruction *instruction : run)
      instruction->moveBefore(end.getIterator());
}

} // namespace

void braidChains(Function &function, unsigned registers, unsigned registerBits) {
  SmallVector<Instruction *> run;
  for (BasicBlock &block : function)
    for (Instruction &instruction : block)
      if (!instruction.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&instruction)) {
        run.push_back(&instruction);
      } else {
        braid(run, instruction, registers, registerBits);
        run.clear();
      }
}

} // namespace lanewise::jit
