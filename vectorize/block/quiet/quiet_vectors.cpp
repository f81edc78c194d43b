// For some operations the back end computes floats that the source does not. They get forms whose
// every step is exact, or is the source's own:
//
//     x << n              x * int(2^n)                      =>   -(x * int(-2^n))
//     unsigned(x)         int(x) and int(x - 2^31), merged  =>   one of the two
//     blend(a+b, a-b)     both in all lanes                 =>   a + (b with some signs flipped)
//
// Then the lanes that nothing reads are padded. The scalar loop that follows vector code gets quiet
// selects as well, so that it makes no difference which of the two runs an iteration.
#include "vectorize/block/block_passes.hpp"
#include "vectorize/block/lanes/signs.hpp"
#include "vectorize/block/lanes/straight_line.hpp"
#include "vectorize/block/quiet/arms.hpp"
#include "vectorize/block/quiet/padding.hpp"
#include "vectorize/loop/hints.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// Whether the back end would shift by making a power of two as a float.
bool shiftsByFloats(const Value *amount, const TargetDescription &target) {
  const unsigned bits = amount->getType()->getScalarSizeInBits();
  return !target.shiftsEachLane(32) && (bits == 16 || bits == 32) && !isa<Constant>(amount) &&
         !isSplatValue(amount);
}

/// Unlike 2^31, its negative is in the range of the conversion.
Value *shiftLeft(IRBuilderBase &ir, Value *value, Value *amount) {
  Type *type = value->getType();
  amount = ir.CreateAnd(amount, type->getScalarSizeInBits() - 1);
  if (type->getScalarSizeInBits() == 16)
    return ir.CreateShl(value, amount);
  constexpr unsigned fractionBits = 23;
  Type *floats = type->getWithNewType(ir.getFloatTy());
  Value *power = ir.CreateAdd(ir.CreateShl(amount, fractionBits),
                              ir.CreateBitCast(ConstantFP::get(floats, -1), type));
  return ir.CreateNeg(ir.CreateMul(value, ir.CreateFPToSI(ir.CreateBitCast(power, floats), type)));
}

Value *funnelShift(IRBuilderBase &ir, const IntrinsicInst &shift) {
  Value *high = shift.getArgOperand(0);
  Value *low = shift.getArgOperand(1);
  Value *amount = ir.CreateAnd(shift.getArgOperand(2), 31);
  Value *rest = ir.CreateXor(amount, 31);
  const bool goesLeft = shift.getIntrinsicID() == Intrinsic::fshl;
  Value *upper =
      goesLeft ? shiftLeft(ir, high, amount) : shiftLeft(ir, ir.CreateShl(high, 1), rest);
  return ir.CreateOr(upper, goesLeft ? ir.CreateLShr(ir.CreateLShr(low, 1), rest)
                                     : ir.CreateLShr(low, amount));
}

Value *toUnsigned(IRBuilderBase &ir, Value *real, Type *type) {
  Constant *half = ConstantFP::get(real->getType(), 0x1p31);
  Value *isHigh = ir.CreateFCmpOGE(real, half);
  Value *excess = ir.CreateSelect(isHigh, half, Constant::getNullValue(real->getType()));
  Value *low = ir.CreateFPToSI(ir.CreateFSub(real, excess), type);
  return ir.CreateXor(low, ir.CreateShl(ir.CreateSExt(isHigh, type), 31));
}

Value *addWithSigns(IRBuilderBase &ir, const SignedSum &sum) {
  Type *type = sum.base->getType();
  const unsigned bits = type->getScalarSizeInBits();
  Constant *signs = ConstantVector::get(map_to_vector<16>(sum.term.signs, [&](int sign) {
    return cast<Constant>(ir.getInt(sign < 0 ? APInt::getSignMask(bits) : APInt::getZero(bits)));
  }));
  Value *term = ir.CreateXor(ir.CreateBitCast(sum.term.value, signs->getType()), signs);
  return ir.CreateFAddFMF(sum.base, ir.CreateBitCast(term, type), sum.math);
}

/// Null if the instruction is quiet as it is.
Value *quietFormOf(Instruction &instruction, const TargetDescription &target) {
  Type *type = instruction.getType();
  if (!isa<FixedVectorType>(type))
    return nullptr;
  IRBuilder<> ir(&instruction);
  if (instruction.getOpcode() == Instruction::Shl &&
      shiftsByFloats(instruction.getOperand(1), target))
    return shiftLeft(ir, instruction.getOperand(0), instruction.getOperand(1));
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      call && is_contained({Intrinsic::fshl, Intrinsic::fshr}, call->getIntrinsicID()) &&
      type->isIntOrIntVectorTy(32) && shiftsByFloats(call->getArgOperand(2), target))
    return funnelShift(ir, *call);
  if (isa<FPToUIInst>(instruction) && type->isIntOrIntVectorTy(32) &&
      !target.hasEveryIntegerForm() && isLanewise(&instruction))
    return toUnsigned(ir, instruction.getOperand(0), type);
  if (const auto sum = type->isFPOrFPVectorTy() ? matchSignedSum(&instruction) : std::nullopt;
      sum && sum->term.uses && !isOneInstruction(instruction, target))
    return addWithSigns(ir, *sum);
  return nullptr;
}

/// Whether the loop takes the iterations that vector code leaves.
bool isRemainder(const Loop &loop) {
  const auto holdsVectors = [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &each) { return each.getType()->isVectorTy(); });
  };
  return getBooleanLoopAttribute(&loop, vectorizedTag) &&
         getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable") &&
         none_of(loop.blocks(), holdsVectors);
}

/// For a select, and for the `and` or `or` that LLVM makes of one.
bool quietArmsOf(Instruction &choice) {
  const bool isLogic = choice.getType()->isIntegerTy(1) &&
                       is_contained({Instruction::And, Instruction::Or}, choice.getOpcode());
  if (!isLogic && !isa<SelectInst>(choice))
    return false;
  IRBuilder<> ir(&choice);
  bool changes = false;
  for (Use &arm : drop_begin(choice.operands())) {
    const bool taken = arm.getOperandNo() == 1 && choice.getOpcode() != Instruction::Or;
    Value *old = arm;
    arm = quietArm(ir, old, choice.getOperand(0), taken,
                   SmallPtrSet<Value *, 8>(from_range, computedOnlyFor(arm)));
    changes |= RecursivelyDeleteTriviallyDeadInstructions(old);
  }
  return changes;
}

void quietRemainders(LoopInfo &loops, Tally &tally) {
  SmallVector<WeakVH, 64> choices;
  for (const Loop *loop : loops.getLoopsInPreorder())
    if (isRemainder(*loop))
      for (BasicBlock *block : loop->blocks())
        if (loops.getLoopFor(block) == loop)
          append_range(choices, make_pointer_range(*block));
  for (Value *choice : choices)
    if (choice && quietArmsOf(*cast<Instruction>(choice)))
      tally.count(*cast<Instruction>(choice), "quiet arm");
}

} // namespace

PreservedAnalyses quietVectors(const PassContext &pass) {
  if (pass.function.hasFnAttribute(Attribute::StrictFP))
    return PreservedAnalyses::all();
  Tally tally(pass);
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction &instruction : instructions(pass.function))
    if (Value *quiet = quietFormOf(instruction, pass.setup.target)) {
      tally.count(instruction, "quiet form");
      instruction.replaceAllUsesWith(quiet);
      replaced.emplace_back(&instruction);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
  quietRemainders(pass.get<LoopAnalysis>(), tally);
  padUnreadLanes(pass.function, pass.setup.target, tally);
  return tally.total() ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace lanewise::vectorize
