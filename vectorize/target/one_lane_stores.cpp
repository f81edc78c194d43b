//     store v, p where <0, 1, 0, 0>        =>        store v[1], p + 1
//
// LLVM 22's back end does this too, but after it has folded a truncation of `v` into the store. It
// then writes the whole of the wider lane.
#include "vectorize/target/one_lane_stores.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

std::optional<unsigned> onlyLaneOf(const Value *mask) {
  const auto *constant = dyn_cast<Constant>(mask);
  const auto *type = dyn_cast<FixedVectorType>(mask->getType());
  std::optional<unsigned> found;
  for (unsigned lane = 0; constant && type && lane < type->getNumElements(); ++lane) {
    const Constant *bit = constant->getAggregateElement(lane);
    if (bit && (bit->isNullValue() || isa<UndefValue>(bit)))
      continue;
    if (found || !isa_and_nonnull<ConstantInt>(bit))
      return std::nullopt;
    found = lane;
  }
  return found;
}

bool scalarize(IntrinsicInst &store) {
  Value *vector = store.getArgOperand(0);
  const unsigned bits = vector->getType()->getScalarSizeInBits();
  const std::optional<unsigned> lane = onlyLaneOf(store.getArgOperand(2));
  if (!lane || !is_contained({8U, 16U, 32U}, bits))
    return false;
  const unsigned offset = *lane * (bits / 8);
  IRBuilder<> build(&store);
  Value *element = build.CreateExtractElement(vector, *lane);
  build.CreateAlignedStore(element,
                           build.CreatePtrAdd(store.getArgOperand(1), build.getInt64(offset)),
                           commonAlignment(store.getParamAlign(1).valueOrOne(), offset));
  store.eraseFromParent();
  return true;
}

/// It runs when the optimizer has made constants of all the masks that it can.
class OneLaneStores : public FunctionPass {
public:
  OneLaneStores() : FunctionPass(identity) {}

  StringRef getPassName() const override { return "Lanewise stores of one lane"; }

  bool runOnFunction(Function &function) override {
    bool changed = false;
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
          call && call->getIntrinsicID() == Intrinsic::masked_store)
        changed |= scalarize(*call);
    return changed;
  }

private:
  static inline char identity = 0;
};

} // namespace

Pass *createOneLaneStoresPass() { return new OneLaneStores(); }

} // namespace lanewise::vectorize
