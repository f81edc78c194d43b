#include "vectorize/block/lanes/ranges.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace lanewise::vectorize {

ConstantRange ValueRanges::compute(const Instruction &instruction, unsigned depth) {
  const auto operand = [&](unsigned index) { return of(instruction.getOperand(index), depth + 1); };
  const unsigned bits = instruction.getType()->getScalarSizeInBits();
  // The range of a shift knows nothing of negative numbers, and that of a product does.
  if (const APInt *amount = nullptr; match(&instruction, m_Shl(m_Value(), m_APInt(amount))))
    return operand(0).multiply({APInt(bits, 1).shl(*amount)});
  if (const auto *binary = dyn_cast<BinaryOperator>(&instruction))
    return operand(0).binaryOp(binary->getOpcode(), operand(1));
  if (isa<ZExtInst, SExtInst, TruncInst>(instruction))
    return operand(0).castOp(cast<CastInst>(instruction).getOpcode(), bits);
  if (isa<SelectInst>(instruction))
    return operand(1).unionWith(operand(2));
  if (isa<ShuffleVectorInst, InsertElementInst>(instruction)) {
    ConstantRange range = ConstantRange::getEmpty(bits);
    for (const unsigned side : {0U, 1U})
      if (!isa<PoisonValue>(instruction.getOperand(side)))
        range = range.unionWith(operand(side));
    return range;
  }
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
    return ConstantRange::intrinsic(extreme->getIntrinsicID(), {operand(0), operand(1)});
  if (match(&instruction, m_Intrinsic<Intrinsic::abs>()))
    return operand(0).abs();
  return ConstantRange::getFull(bits);
}

ConstantRange ValueRanges::of(const Value *value, unsigned depth) {
  constexpr unsigned maxDepth = 48;
  if (const auto found = known_.find(value); found != known_.end())
    return found->second;
  const ConstantRange full = ConstantRange::getFull(value->getType()->getScalarSizeInBits());
  ConstantRange range = full;
  if (const auto *constant = dyn_cast<Constant>(value))
    range = constant->toConstantRange();
  else if (isa<Instruction>(value) && depth < maxDepth)
    range = compute(*cast<Instruction>(value), depth);
  return known_.try_emplace(value, range.isEmptySet() ? full : range).first->second;
}

} // namespace lanewise::vectorize
