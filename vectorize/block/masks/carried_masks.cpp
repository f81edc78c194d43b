// Keeps a mask in lanes of its own size on the way from one block to another.
//
//     m = or <8 x i1> a, b               m = or <8 x i1> a, b;  wide = sext m to <8 x i32>
//     ...                                ...
//     select m, x, y                     select (wide < 0), x, y
//
// Without mask registers, the back end gives a mask between blocks the smallest lanes that fill 128
// bits. Each crossing then packs it, and unpacks and shifts it again.
#include "vectorize/block/block_passes.hpp"
#include "vectorize/cost/pricer.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Null unless it is a mask that the back end would narrow.
Type *wideTypeOf(const Instruction &mask) {
  const auto *type = dyn_cast<FixedVectorType>(mask.getType());
  if (!type || !type->isIntOrIntVectorTy(1) || !isPowerOf2_32(type->getNumElements()))
    return nullptr;
  const Value *model = &mask;
  if (const auto *phi = dyn_cast<PHINode>(&mask))
    for (const Value *incoming : phi->incoming_values())
      model = isa<Instruction>(incoming) && !isa<PHINode>(incoming) ? incoming : model;
  const unsigned bits = heldBits(model);
  return bits > 8 && bits <= 64 && bits * type->getNumElements() > TargetDescription::blockBits
             ? type->getWithNewBitWidth(bits)
             : nullptr;
}

void widenPhi(PHINode &phi, Type *type) {
  IRBuilder<> ir(&phi);
  PHINode *wide = ir.CreatePHI(type, phi.getNumIncomingValues());
  for (auto [value, from] : zip(phi.incoming_values(), phi.blocks())) {
    ir.SetInsertPoint(from->getTerminator());
    const int known = wide->getBasicBlockIndex(from);
    wide->addIncoming(known < 0 ? ir.CreateSExt(value, type) : wide->getIncomingValue(known), from);
  }
  ir.SetInsertPoint(phi.getParent()->getFirstInsertionPt());
  phi.replaceAllUsesWith(ir.CreateIsNeg(wide));
  phi.eraseFromParent();
}

bool carry(Instruction &mask, Type *type) {
  SmallDenseMap<BasicBlock *, Value *> copies;
  Value *wide = nullptr;
  IRBuilder<> ir(mask.getContext());
  for (Use &use : make_early_inc_range(mask.uses())) {
    BasicBlock *block = cast<Instruction>(use.getUser())->getParent();
    if (block == mask.getParent() || isa<PHINode>(use.getUser()))
      continue;
    if (!wide) {
      ir.SetInsertPoint(mask.getNextNode());
      wide = ir.CreateSExt(&mask, type);
    }
    ir.SetInsertPoint(block->getFirstInsertionPt());
    Value *&copy = copies[block];
    copy = copy ? copy : ir.CreateIsNeg(wide);
    use.set(copy);
  }
  return wide != nullptr;
}

} // namespace

PreservedAnalyses carryMasks(const PassContext &pass) {
  const TargetDescription &target = pass.setup.target;
  if (target.maskRegisters || !target.avx2 || pass.function.hasPersonalityFn())
    return PreservedAnalyses::all();
  SmallVector<std::pair<Instruction *, Type *>> masks;
  // The back end repeats a comparison in each block that uses it.
  for (Instruction &instruction : instructions(pass.function))
    if (Type *type = isa<CmpInst>(instruction) || instruction.isTerminator()
                         ? nullptr
                         : wideTypeOf(instruction))
      masks.emplace_back(&instruction, type);
  bool changed = false;
  for (auto &[mask, type] : masks)
    if (auto *phi = dyn_cast<PHINode>(mask)) {
      widenPhi(*phi, type);
      mask = nullptr;
      changed = true;
    }
  for (const auto &[mask, type] : masks)
    changed |= mask && carry(*mask, type);
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
