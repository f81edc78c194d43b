// Left to itself, the back end
//
// - widens a `__bf16` on its way to another block and rounds it there again, by a library call or
//   by an instruction that takes subnormal numbers for zero
// - loads a `_Float16` into part of a register, and so waits for whatever that held before
#include "jit/half_moves.hpp"

#include "jit/optimize/number_types.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

bool isBrain(const Value &value) { return value.getType()->getScalarType()->isBFloatTy(); }

Type *bitsOf(const Value &value) {
  return value.getType()->getWithNewType(Type::getInt16Ty(value.getContext()));
}

Instruction *placeFor(const Use &use) {
  auto *phi = dyn_cast<PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser());
}

void passBits(Value &value, BasicBlock::iterator definition) {
  Value *bits = nullptr;
  for (Use *use : to_vector(make_pointer_range(value.uses())))
    if (Instruction *place = placeFor(*use); place->getParent() != definition->getParent()) {
      bits = bits ? bits : new BitCastInst(&value, bitsOf(value), "", definition);
      use->set(new BitCastInst(bits, value.getType(), "", place->getIterator()));
    }
}

void moveBrainFloats(Function &function) {
  spellOutHalfRoundings(function);
  for (Argument &parameter : make_filter_range(function.args(), isBrain))
    passBits(parameter, function.getEntryBlock().getFirstInsertionPt());
  for (Instruction &instruction : make_filter_range(instructions(function), isBrain))
    if (!instruction.isTerminator() && none_of(instruction.users(), IsaPred<PHINode>))
      passBits(instruction, *instruction.getInsertionPointAfterDef());

  // For the operations that are left, unless the source asks for those instructions by name.
  if (none_of(instructions(function), [](const Instruction &instruction) {
        const auto *call = dyn_cast<IntrinsicInst>(&instruction);
        return (call && call->getCalledFunction()->isTargetIntrinsic()) ||
               (isa<CallInst>(instruction) && cast<CallInst>(instruction).isInlineAsm());
      }))
    function.addFnAttr("target-features",
                       (function.getFnAttribute("target-features").getValueAsString() +
                        ",-avx512bf16,-avxneconvert")
                           .str());
}

void loadWhole(FPExtInst &widening) {
  constexpr unsigned lanes = 8;
  auto *load = dyn_cast<LoadInst>(widening.getOperand(0));
  if (!load || !load->getType()->isHalfTy() || !load->isSimple() || !load->hasOneUse())
    return;
  IRBuilder<> ir(load);
  Type *halves = FixedVectorType::get(ir.getHalfTy(), lanes);
  Value *bits = ir.CreateAlignedLoad(ir.getInt16Ty(), load->getPointerOperand(), load->getAlign());
  Value *whole = ir.CreateInsertElement(
      Constant::getNullValue(FixedVectorType::get(bits->getType(), lanes)), bits, std::uint64_t{0});
  widening.setOperand(
      0, ir.CreateExtractElement(ir.CreateArithmeticFence(ir.CreateBitCast(whole, halves), halves),
                                 std::uint64_t{0}));
  load->eraseFromParent();
}

} // namespace

void moveHalvesAsBits(Function &function) {
  bool hasBrainFloats = any_of(function.args(), isBrain);
  for (Instruction &instruction : instructions(function)) {
    hasBrainFloats |= isBrain(instruction);
    if (auto *widening = dyn_cast<FPExtInst>(&instruction))
      loadWhole(*widening);
  }
  if (hasBrainFloats)
    moveBrainFloats(function);
}

} // namespace lanewise::jit
