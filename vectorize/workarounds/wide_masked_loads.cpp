//     load p where m        =>        concat(maskload(p, m[0..8]), maskload(p + 8, m[8..16]))
//
// Without AVX-512, a lane is active if the sign bit of its mask is set. When LLVM 22's back end
// splits a load and finds one part's mask false, it may write that mask as all 1, take 1 for true,
// and load the whole part. It does not look into the masks of x86's own intrinsics. InstCombine
// would turn those back, so for another optimizer the mask gets a fence.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

constexpr unsigned registerBits = 256;

/// The lanes from `start` that fill one register, as integers. Those past the mask's end are zero.
Value *loadPart(IRBuilder<> &build, Value *address, Value *mask, unsigned start, unsigned bits,
                Destination destination) {
  const unsigned length = lengthOf(mask);
  SmallVector<int> lanes;
  for (unsigned lane = start; lane < start + registerBits / bits; ++lane)
    lanes.push_back(static_cast<int>(std::min(lane, length)));
  Type *type = FixedVectorType::get(build.getIntNTy(bits), lanes.size());
  Value *active = build.CreateShuffleVector(mask, Constant::getNullValue(mask->getType()), lanes);
  active = build.CreateSExt(active, type);
  Value *part = build.CreateIntrinsic(
      bits == 32 ? Intrinsic::x86_avx_maskload_ps_256 : Intrinsic::x86_avx_maskload_pd_256,
      {build.CreateConstGEP1_32(type->getScalarType(), address, start),
       destination == Destination::Elsewhere ? fenced(build, active) : active});
  return build.CreateBitCast(part, type);
}

bool split(IntrinsicInst &load, Destination destination) {
  using namespace PatternMatch;
  auto *type = cast<FixedVectorType>(load.getType());
  Value *address = load.getArgOperand(0);
  Value *mask = load.getArgOperand(1);
  Value *inactive = load.getArgOperand(2);
  const DataLayout &layout = load.getDataLayout();
  const unsigned bits = layout.getTypeSizeInBits(type->getElementType());
  const unsigned length = type->getNumElements();
  if ((bits != 32 && bits != 64) || bits * length <= registerBits || isa<Constant>(mask) ||
      address->getType()->getPointerAddressSpace() != 0)
    return false;
  IRBuilder<> build(&load);
  SmallVector<Value *> parts;
  for (unsigned start = 0; start < length; start += registerBits / bits)
    parts.push_back(loadPart(build, address, mask, start, bits, destination));
  Value *whole =
      build.CreateBitOrPointerCast(build.CreateShuffleVector(concatenateVectors(build, parts),
                                                             createSequentialMask(0, length, 0)),
                                   type);
  if (!match(inactive, m_CombineOr(m_Undef(), m_Zero())))
    whole = build.CreateSelect(mask, whole, inactive);
  return replace(load, whole);
}

} // namespace

bool splitWideMaskedLoad(Instruction &instruction, Destination destination) {
  IntrinsicInst *load = asIntrinsic(instruction, Intrinsic::masked_load);
  return load && split(*load, destination);
}

} // namespace lanewise::vectorize
