//     store v, p where <0, 1, 0, 0>        =>        store v[1], p + 1
//
// LLVM 22's back end does this too, but after it has folded a truncation of `v` into the store. It
// then writes the whole of the wider lane.
//
// Another optimizer may yet find a mask to be constant. For that one, the mask gets a fence.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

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

} // namespace

bool avoidOneLaneStore(Instruction &instruction, Destination destination) {
  IntrinsicInst *store = asIntrinsic(instruction, Intrinsic::masked_store);
  if (!store)
    return false;
  if (isa<Constant>(store->getArgOperand(2)))
    return scalarize(*store);
  return destination == Destination::Elsewhere &&
         store->getArgOperand(0)->getType()->isIntOrIntVectorTy() &&
         fence(store->getArgOperandUse(2));
}

} // namespace lanewise::vectorize
