#include "vectorize/plan/ranges.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace lanewise::vectorize {

ConstantRange Ranges::of(const Recipe *value) {
  if (const auto found = known_.find(value); found != known_.end())
    return found->second;
  ConstantRange range = compute(value);
  if (range.isEmptySet())
    range = ConstantRange::getFull(value->bits());
  known_.try_emplace(value, range);
  return range;
}

ConstantRange Ranges::compute(const Recipe *value) {
  const unsigned opcode = infoOf(value->op()).instruction;
  if (const APInt *number = value->integer())
    return {*number};
  if (const auto *extension = dyn_cast_or_null<CastInst>(value->value);
      isa_and_nonnull<ZExtInst, SExtInst>(extension))
    return ConstantRange::getFull(extension->getSrcTy()->getScalarSizeInBits())
        .castOp(extension->getOpcode(), value->bits());
  if (value->value)
    return computeConstantRange(value->value, /*ForSigned=*/false, /*UseInstrInfo=*/false);
  // The range of a shift knows nothing of negative numbers, and that of a product does.
  if (const APInt *amount = value->is(Op::Shl) ? value->operand(1)->integer() : nullptr)
    return of(value->operand(0)).multiply({APInt(value->bits(), 1).shl(*amount)});
  if (value->is(Op::Mul) && value->operand(0) == value->operand(1))
    return of(value->operand(0)).abs().multiply(of(value->operand(0)).abs());
  if (value->kind() == OpKind::Binary)
    return of(value->operand(0))
        .binaryOp(static_cast<Instruction::BinaryOps>(opcode), of(value->operand(1)));
  if (value->isExtension() || value->is(Op::Trunc))
    return of(value->operand(0)).castOp(static_cast<Instruction::CastOps>(opcode), value->bits());
  if (value->is(Op::Select))
    return of(value->operand(1)).unionWith(of(value->operand(2)));
  if (value->is(Op::Intrinsic) && ConstantRange::isIntrinsicSupported(value->details.code)) {
    SmallVector<ConstantRange, 2> operands;
    for (const Recipe *operand : value->operands())
      operands.push_back(of(operand));
    return ConstantRange::intrinsic(value->details.code, operands);
  }
  return ConstantRange::getFull(value->bits());
}

} // namespace lanewise::vectorize
