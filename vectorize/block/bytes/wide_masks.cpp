// The back end hands a mask from block to block in 128 bits, so with AVX2 it packs each one, and
// then widens and shifts it again. As lanes of the size of its data, a mask needs none of that:
//
//     m = a < b;  br ...;  select(m, x, y)        w = sext(a < b);  br ...;  select(w < 0, x, y)
#include "vectorize/block/bytes/wide_masks.hpp"

#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/cost/pricer.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace lanewise::vectorize::bytes {
namespace {

/// Null unless the value is a mask that gains from it.
Type *wideTypeOf(const Instruction &mask) {
  if (!isa<FixedVectorType>(mask.getType()) || !mask.getType()->isIntOrIntVectorTy(1) ||
      mask.isTerminator() || !isPowerOf2_32(widthOf(&mask)))
    return nullptr;
  const unsigned bits = heldBits(&mask);
  return bits <= 64 && bits * widthOf(&mask) > TargetDescription::blockBits
             ? mask.getType()->getWithNewBitWidth(bits)
             : nullptr;
}

void widenPhi(PHINode &phi, Type *type) {
  IRBuilder<> ir(&phi);
  PHINode *wide = ir.CreatePHI(type, phi.getNumIncomingValues());
  for (const auto [value, from] : zip_equal(phi.incoming_values(), phi.blocks())) {
    const int earlier = wide->getBasicBlockIndex(from);
    ir.SetInsertPoint(from->getTerminator());
    wide->addIncoming(earlier >= 0 ? wide->getIncomingValue(earlier) : ir.CreateSExt(value, type),
                      from);
  }
  ir.SetInsertPoint(phi.getParent()->getFirstInsertionPt());
  phi.replaceAllUsesWith(ir.CreateIsNeg(wide));
  phi.eraseFromParent();
}

bool widenUses(Instruction &mask, Type *type) {
  MapVector<BasicBlock *, SmallVector<Use *, 2>> elsewhere;
  for (Use &use : mask.uses())
    if (auto *user = cast<Instruction>(use.getUser()); user->getParent() != mask.getParent() &&
                                                       !isa<PHINode>(user) &&
                                                       !user->getParent()->isEHPad())
      elsewhere[user->getParent()].push_back(&use);
  if (elsewhere.empty())
    return false;
  IRBuilder<> ir(mask.getNextNode());
  Value *wide = nullptr;
  const auto *test = dyn_cast<ICmpInst>(&mask);
  if (test && test->getPredicate() == CmpInst::ICMP_SLT &&
      isa<ConstantAggregateZero>(test->getOperand(1)))
    wide = test->getOperand(0);
  else
    wide = ir.CreateSExt(&mask, type);
  for (const auto &[block, uses] : elsewhere) {
    ir.SetInsertPoint(block->getFirstInsertionPt());
    Value *copy = ir.CreateIsNeg(wide);
    for (Use *use : uses)
      use->set(copy);
  }
  return true;
}

} // namespace

bool widenMasksAcrossBlocks(const Blocks &blocks) {
  bool changed = false;
  const auto endsPlainly = [](const BasicBlock *from) {
    return isa<BranchInst>(from->getTerminator());
  };
  for (BasicBlock *block : blocks)
    for (PHINode *phi : to_vector(make_pointer_range(block->phis())))
      if (Type *type = wideTypeOf(*phi); type && all_of(phi->blocks(), endsPlainly)) {
        widenPhi(*phi, type);
        changed = true;
      }
  for (BasicBlock *block : blocks)
    for (Instruction *mask : to_vector(make_pointer_range(*block)))
      if (Type *type = isa<PHINode>(mask) ? nullptr : wideTypeOf(*mask))
        changed |= widenUses(*mask, type);
  return changed;
}

} // namespace lanewise::vectorize::bytes
