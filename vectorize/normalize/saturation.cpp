// Fixed-point code finds an overflow by the signs of a sum and of its terms:
//
//     s = a + b;  (a ^ s) & (b ^ s) < 0 ? (a < 0 ? MIN : MAX) : s        sadd.sat(a, b)
//
// The expression is evaluated for each way in which the three signs can fall. It is a saturation if
// it gives the limit in the two that overflow, and the sum itself in the rest.
#include "vectorize/normalize/saturation.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// What is known of a value, and whether it is the sum.
struct Known {
  KnownBits bits;
  bool isSum = false;
};

constexpr unsigned maxDepth = 6;

bool isLogic(const Value *value) {
  const auto *step = dyn_cast<Instruction>(value);
  return step && step->getType()->isIntegerTy() &&
         (step->isBitwiseLogicOp() || step->getOpcode() == Instruction::AShr ||
          isa<SelectInst, ICmpInst, SExtInst>(step));
}

/// Bit k of `signs` is the sign of the sum's operand k, and bit 2 that of the sum.
Known evaluate(Value *value, const Instruction &sum, unsigned signs, unsigned depth = 0) {
  const unsigned size = value->getType()->getScalarSizeInBits();
  Known known{KnownBits(std::max(size, 1U)), value == &sum};
  if (const auto *constant = dyn_cast<ConstantInt>(value))
    return {KnownBits::makeConstant(constant->getValue())};
  const std::array<const Value *, 3> given{sum.getOperand(0), sum.getOperand(1), &sum};
  if (const auto *found = find(given, value); found != given.end()) {
    (signs >> (found - given.begin()) & 1 ? known.bits.One : known.bits.Zero).setSignBit();
    return known;
  }
  if (!isLogic(value) || depth == maxDepth)
    return known;
  auto &step = *cast<Instruction>(value);
  const auto operand = [&](unsigned index) {
    return evaluate(step.getOperand(index), sum, signs, depth + 1);
  };
  const Known left = operand(0);
  if (isa<SExtInst>(step))
    return {left.bits.sext(size)};
  if (isa<SelectInst>(step))
    return left.bits.isConstant() ? operand(left.bits.isZero() ? 2 : 1) : known;
  const Known right = operand(1);
  if (const auto *test = dyn_cast<ICmpInst>(&step)) {
    const auto holds = ICmpInst::compare(left.bits, right.bits, test->getPredicate());
    return holds ? Known{KnownBits::makeConstant(APInt(1, *holds))} : known;
  }
  if (step.getOpcode() == Instruction::AShr)
    return {KnownBits::ashr(left.bits, right.bits)};
  const bool isAnd = step.getOpcode() == Instruction::And;
  const auto isNeutral = [&](const Known &side) {
    return isAnd ? side.bits.isAllOnes() : side.bits.isZero();
  };
  if (isNeutral(left) || isNeutral(right))
    return isNeutral(left) ? right : left;
  if (isAnd)
    return {left.bits & right.bits};
  return {step.getOpcode() == Instruction::Or ? left.bits | right.bits : left.bits ^ right.bits};
}

bool saturates(Instruction &root, const Instruction &sum) {
  const unsigned size = root.getType()->getIntegerBitWidth();
  return all_of(seq(8U), [&](unsigned signs) {
    const bool left = signs & 1;
    const bool right = (signs >> 1 & 1) != (sum.getOpcode() == Instruction::Sub);
    const Known result = evaluate(&root, sum, signs);
    if (left != right || left == (signs >> 2 != 0))
      return result.isSum;
    return result.bits.isConstant() &&
           result.bits.getConstant() ==
               (left ? APInt::getSignedMinValue(size) : APInt::getSignedMaxValue(size));
  });
}

} // namespace

Value *asSaturation(Instruction &root) {
  if (!isLogic(&root) || !(isa<SelectInst>(root) || root.isBitwiseLogicOp()) ||
      root.getType()->isIntegerTy(1))
    return nullptr;
  constexpr size_t maxNear = 6;
  SmallSetVector<Value *, 8> near;
  near.insert(&root);
  for (size_t next = 0; next < near.size() && next < maxNear; ++next) {
    auto *step = dyn_cast<Instruction>(near[next]);
    if (isLogic(near[next]))
      near.insert_range(drop_begin(step->operand_values(), isa<SelectInst>(step) ? 1 : 0));
    if (!step || step->getType() != root.getType() ||
        !is_contained({Instruction::Add, Instruction::Sub}, step->getOpcode()) ||
        step->hasOneUse() || step->getOperand(0) == step->getOperand(1) || !saturates(root, *step))
      continue;
    return IRBuilder<>(&root).CreateBinaryIntrinsic(
        step->getOpcode() == Instruction::Add ? Intrinsic::sadd_sat : Intrinsic::ssub_sat,
        step->getOperand(0), step->getOperand(1));
  }
  return nullptr;
}

} // namespace lanewise::vectorize
