#include "vectorize/workarounds/fence.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

Value *throughAssembly(IRBuilder<> &build, Value *value, StringRef constraints) {
  Type *type = value->getType();
  CallInst *call = build.CreateCall(
      InlineAsm::get(FunctionType::get(type, type, false), "", constraints, false), value);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

/// Lanes past the end are poison, and so cost nothing.
Value *slice(IRBuilder<> &build, Value *vector, unsigned start, unsigned length) {
  if (start == 0 && length == lengthOf(vector))
    return vector;
  const unsigned count = std::min(length, lengthOf(vector) - start);
  return build.CreateShuffleVector(vector, createSequentialMask(start, count, length - count));
}

Value *fencedMask(IRBuilder<> &build, Value *mask) {
  const unsigned lanes = std::clamp(bit_ceil(lengthOf(mask)), 8U, 64U);
  SmallVector<Value *> parts;
  for (unsigned start = 0; start < lengthOf(mask); start += lanes)
    parts.push_back(throughAssembly(build, slice(build, mask, start, lanes), "=k,0"));
  return slice(build, parts.size() > 1 ? concatenateVectors(build, parts) : parts.front(), 0,
               lengthOf(mask));
}

/// LLVM's own fence takes only floats. It fits any number of registers, on any target.
Value *fencedAsFloats(IRBuilder<> &build, Value *value) {
  const unsigned bits = value->getType()->getPrimitiveSizeInBits();
  Type *floats = FixedVectorType::get(build.getFloatTy(), bits / 32);
  return build.CreateBitCast(
      build.CreateArithmeticFence(build.CreateBitCast(value, floats), floats), value->getType());
}

/// Looks through the conversions that `fenced` puts after one.
bool isFence(const Value *value) {
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(value);
  if (isa<BitCastInst, TruncInst>(value) || (shuffle && shuffle->isIdentityWithExtract()))
    return value->hasOneUse() && isFence(cast<Instruction>(value)->getOperand(0));
  const auto *call = dyn_cast<CallInst>(value);
  return call && value->hasOneUse() &&
         (call->isInlineAsm() || call->getIntrinsicID() == Intrinsic::arithmetic_fence);
}

template <typename Neighbours>
bool search(const Value *start, ValueTest goal, ValueTest pass, Neighbours neighboursOf) {
  constexpr unsigned budget = 64;
  SmallSetVector<const Value *, 16> met;
  met.insert(start);
  for (unsigned next = 0; next < met.size(); ++next)
    for (const Value *neighbour : neighboursOf(met[next]))
      if (goal(neighbour) || (isa<Instruction>(neighbour) && pass(neighbour) &&
                              met.insert(neighbour) && met.size() > budget))
        return true;
  return false;
}

} // namespace

Value *fenced(IRBuilder<> &build, Value *value) {
  Type *type = value->getType();
  const unsigned bits = type->getScalarSizeInBits();
  if (type->isVectorTy() && bits == 1)
    return fencedMask(build, value);
  if (type->getScalarType()->isFloatTy() || type->getScalarType()->isDoubleTy())
    return build.CreateArithmeticFence(value, type);

  if (type->isPtrOrPtrVectorTy())
    return build.CreateIntToPtr(
        fenced(build, build.CreatePtrToInt(value, type->getWithNewType(build.getInt64Ty()))), type);

  Type *integers = type->getWithNewType(build.getIntNTy(bits));
  const unsigned whole = std::max(bit_ceil(bits), 8U);
  value =
      build.CreateZExt(build.CreateBitCast(value, integers), integers->getWithNewBitWidth(whole));
  if (type->isVectorTy()) {
    const unsigned length = lengthOf(value);
    value = slice(build, value, 0, std::max(bit_ceil(length), 128 / whole));
    value = slice(build, fencedAsFloats(build, value), 0, length);
  } else {
    value = whole <= 64 ? throughAssembly(build, value, "=r,0") : fencedAsFloats(build, value);
  }
  return build.CreateBitCast(build.CreateTrunc(value, integers), type);
}

bool fence(Use &use) {
  if (isFence(use))
    return false;
  IRBuilder<> build(cast<Instruction>(use.getUser()));
  use = fenced(build, use);
  return true;
}

const Value *stripCopies(const Value *value) {
  while (isa<BitCastInst, FreezeInst>(value))
    value = cast<Instruction>(value)->getOperand(0);
  return value;
}

bool comesFrom(const Value *value, ValueTest source, ValueTest pass) {
  return source(value) || (isa<Instruction>(value) && pass(value) &&
                           search(value, source, pass, [](const Value *user) {
                             return cast<User>(user)->operand_values();
                           }));
}

bool leadsTo(const Value *value, ValueTest sink, ValueTest pass) {
  return search(value, sink, pass, [](const Value *used) { return used->users(); });
}

unsigned lengthOf(const Value *value) {
  const auto *type = dyn_cast<FixedVectorType>(value->getType());
  return type ? type->getNumElements() : 1;
}

Value *withLength(IRBuilder<> &build, Value *vector, unsigned length) {
  SmallVector<int> lanes;
  for (unsigned lane = 0; lane < length; ++lane)
    lanes.push_back(static_cast<int>(std::min(lane, lengthOf(vector))));
  return build.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()), lanes);
}

} // namespace lanewise::vectorize
