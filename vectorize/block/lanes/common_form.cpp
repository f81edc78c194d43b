#include "vectorize/block/lanes/common_form.hpp"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace lanewise::vectorize {

std::optional<std::pair<Lane, Lane>> rewriteAs(unsigned opcode, Lane lane) {
  auto *operation = dyn_cast<BinaryOperator>(lane.value);
  if (!operation)
    return std::nullopt;
  const Lane left{operation->getOperand(0), lane.index};
  const Lane right{operation->getOperand(1), lane.index};
  const auto numberIn = [](Lane operand) {
    return isa<Constant>(operand.value) ? dyn_cast_or_null<ConstantInt>(trace(operand).value)
                                        : nullptr;
  };
  const auto with = [&](Lane operand, const APInt &number) {
    return std::pair(operand, Lane{ConstantInt::get(operation->getContext(), number)});
  };
  const auto turns = [&](unsigned from, unsigned to) {
    return operation->getOpcode() == from && opcode == to;
  };
  const unsigned bits = operation->getType()->getScalarSizeInBits();
  const ConstantInt *number = numberIn(right);
  if (turns(Instruction::Shl, Instruction::Mul) && number && number->getValue().ult(bits))
    return with(left, APInt::getOneBitSet(bits, number->getZExtValue()));
  if (turns(Instruction::Sub, Instruction::Mul) && numberIn(left) && numberIn(left)->isZero())
    return with(right, APInt::getAllOnes(bits));
  if (turns(Instruction::Or, Instruction::Add) &&
      cast<PossiblyDisjointInst>(operation)->isDisjoint())
    return std::pair(left, right);
  if (number &&
      (turns(Instruction::Sub, Instruction::Add) || turns(Instruction::Add, Instruction::Sub)))
    return with(left, -number->getValue());
  return std::nullopt;
}

} // namespace lanewise::vectorize
