// C computes in `int` whatever the data, which halves or quarters the lanes in a register:
//
//     abs(zext(a) - zext(b)) as 32 bits   =>   zext(abs(zext(a) - zext(b)) as 16 bits)
//
// A pack is narrowed if the low bits of its result follow from the low bits of its operands, and
// those bits are enough: its values fit in them, or no user asks for more.
#include "vectorize/block/slp/narrowing.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace lanewise::vectorize::slp {
namespace {

/// The size of the integers that a pack works on, or zero.
unsigned workingBits(const Pack &pack) {
  if (pack.kind != Pack::Kind::Operation)
    return 0;
  const Instruction *main = pack.state.main();
  const Type *type = (isa<ICmpInst>(main) ? main->getOperand(0) : main)->getType();
  return type->isIntegerTy() ? type->getIntegerBitWidth() : 0;
}

bool keepsLowBits(const Instruction &operation, const Slot &slot, unsigned bits, Ranges &ranges) {
  const auto fits = [&](bool isSigned, unsigned count) {
    return all_of(ArrayRef(slot.inputs).take_front(count), [&](const Input &input) {
      return isSigned ? ranges.fitsSigned(input.scalar, bits)
                      : ranges.fitsUnsigned(input.scalar, bits);
    });
  };
  if (operation.isShift())
    return ranges.of(slot.inputs[1].scalar).getUnsignedMax().ult(bits) &&
           (operation.getOpcode() == Instruction::Shl ||
            fits(operation.getOpcode() == Instruction::AShr, 1));
  // Sign extension keeps the unsigned order too.
  if (const auto *compare = dyn_cast<ICmpInst>(&operation))
    return fits(true, 2) || (!compare->isSigned() && fits(false, 2));
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&operation))
    return fits(true, 2) || (!extreme->isSigned() && fits(false, 2));
  if (const auto *call = dyn_cast<IntrinsicInst>(&operation))
    return call->getIntrinsicID() == Intrinsic::abs && fits(true, 1);
  switch (operation.getOpcode()) {
  case Instruction::UDiv:
  case Instruction::URem:
    return fits(false, 2);
  case Instruction::SDiv:
  case Instruction::SRem:
    return fits(true, 2);
  default:
    return operation.isBitwiseLogicOp() ||
           isa<ZExtInst, SExtInst, TruncInst, SelectInst>(operation) ||
           is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                        operation.getOpcode());
  }
}

bool takesOnlyLowBits(const Pack &user, unsigned bits) {
  if (user.kind == Pack::Kind::PairSum)
    return bits >= 16;
  if (user.is(Instruction::Trunc) && workingBits(user) <= bits)
    return true;
  return user.narrowBits && user.narrowBits <= bits;
}

} // namespace

bool respellExtensions(BasicBlock &block) {
  using namespace PatternMatch;
  const auto keptBitsOf = [](Instruction &shift) -> unsigned {
    const unsigned bits = shift.getType()->getScalarSizeInBits();
    std::uint64_t up = 0;
    std::uint64_t down = 0;
    return match(&shift, m_AShr(m_Shl(m_Value(), m_ConstantInt(up)), m_ConstantInt(down))) &&
                   shift.getType()->isIntegerTy() && 0 < up && up <= down && down < bits &&
                   (bits - up == 8 || bits - up == 16) && isa<Instruction>(shift.getOperand(0))
               ? bits - up
               : 0;
  };
  const SmallVector<Instruction *> shifts(make_pointer_range(make_filter_range(block, keptBitsOf)));
  constexpr size_t fewLanes = 4;
  if (shifts.size() < fewLanes)
    return false;
  SmallMapVector<Instruction *, Value *, 16> extensions;
  for (Instruction *shift : shifts) {
    auto *up = cast<Instruction>(shift->getOperand(0));
    IRBuilder<> ir(up);
    Value *&whole = extensions[up];
    if (!whole)
      whole = ir.CreateSExt(ir.CreateTrunc(up->getOperand(0), ir.getIntNTy(keptBitsOf(*shift))),
                            shift->getType());
    const APInt rest = cast<ConstantInt>(shift->getOperand(1))->getValue() -
                       cast<ConstantInt>(up->getOperand(1))->getValue();
    ir.SetInsertPoint(shift);
    shift->replaceAllUsesWith(rest.isZero() ? whole : ir.CreateAShr(whole, rest));
    shift->eraseFromParent();
  }
  for (Instruction *up : make_first_range(extensions))
    if (up->use_empty())
      up->eraseFromParent();
  return true;
}

SmallVector<unsigned, 3> narrowSizes(const PackGraph &graph) {
  unsigned widest = 0;
  unsigned narrowest = 64;
  for (const Pack &pack : graph.packs) {
    widest = std::max(widest, workingBits(pack));
    if (pack.is(Instruction::Trunc))
      narrowest = std::min(narrowest, workingBits(pack));
    if (pack.is(Instruction::ZExt) || pack.is(Instruction::SExt))
      narrowest =
          std::min(narrowest, pack.state.main()->getOperand(0)->getType()->getIntegerBitWidth());
  }
  SmallVector<unsigned, 3> sizes;
  for (unsigned bits = std::max(8U, narrowest); bits < widest; bits *= 2)
    sizes.push_back(bits);
  return sizes;
}

void narrow(PackGraph &graph, unsigned bits, Ranges &ranges) {
  for (Pack &pack : graph.packs) {
    const auto everyLane = [&](auto test) {
      return all_of(pack.slots, [&](const Slot &slot) { return !slot.scalar || test(slot); });
    };
    if (workingBits(pack) <= bits || !everyLane([&](const Slot &slot) {
          return keepsLowBits(*(slot.isAlternate ? pack.state.alternate() : pack.state.main()),
                              slot, bits, ranges);
        }))
      continue;
    pack.narrowBits = bits;
    if (everyLane([&](const Slot &slot) { return ranges.fitsUnsigned(slot.scalar, bits); }))
      pack.widening = Instruction::ZExt;
    else if (everyLane([&](const Slot &slot) { return ranges.fitsSigned(slot.scalar, bits); }))
      pack.widening = Instruction::SExt;
  }
  // A user that wants high bits which an operand has lost widens that operand, and so on down.
  SmallVector<Pack *, 32> users(make_pointer_range(graph.packs));
  while (!users.empty()) {
    const Pack *user = users.pop_back_val();
    if (takesOnlyLowBits(*user, bits))
      continue;
    for (const Slot &slot : user->slots)
      for (const Input &input : slot.inputs)
        if (input.pack && input.pack->narrowBits && !input.pack->widening) {
          input.pack->narrowBits = 0;
          users.push_back(input.pack);
        }
  }
}

} // namespace lanewise::vectorize::slp
