// A reduction may pass through inner loops and conditions, as long as nothing else looks at it.
#include "vectorize/threads/parallel_loop.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace lanewise::vectorize::threads {
namespace {

using Operation = std::pair<unsigned, Intrinsic::ID>;

/// The operation by which the step gathers a term into its operand `index`, in any grouping.
std::optional<Operation> operationOf(const Instruction &step, unsigned index) {
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&step))
    return Operation{0, extreme->getIntrinsicID()};
  if (isa<FPMathOperator>(step) && !step.hasAllowReassoc())
    return std::nullopt;
  const auto *call = dyn_cast<IntrinsicInst>(&step);
  unsigned opcode = step.getOpcode();
  if ((opcode == Instruction::FSub && index == 0) ||
      (call && call->getIntrinsicID() == Intrinsic::fmuladd && index == 2))
    opcode = Instruction::FAdd;
  else if (opcode == Instruction::Sub && index == 0)
    opcode = Instruction::Add;
  if (!Instruction::isCommutative(opcode))
    return std::nullopt;
  return Operation{opcode, Intrinsic::not_intrinsic};
}

} // namespace

std::optional<Reduction> Reduction::of(PHINode &phi, const Loop &loop) {
  Reduction found{&phi};
  found.steps.insert(&phi);
  for (size_t next = 0; next < found.steps.size(); ++next)
    for (User *user : found.steps[next]->users())
      if (loop.contains(cast<Instruction>(user)))
        found.steps.insert(cast<Instruction>(user));
  const auto isStep = [&](Value *value) {
    return isa<Instruction>(value) && found.steps.contains(cast<Instruction>(value));
  };
  std::optional<Operation> common;
  for (Instruction *step : drop_begin(found.steps)) {
    const auto operands = step->operand_values();
    if (step->getType() != phi.getType())
      return std::nullopt;
    if (isa<PHINode, SelectInst>(step)) {
      const bool isChoice = isa<SelectInst>(step);
      if (!all_of(drop_begin(operands, isChoice ? 1 : 0), isStep) ||
          (isChoice && isStep(step->getOperand(0))))
        return std::nullopt;
      continue;
    }
    const auto operation =
        operationOf(*step, std::distance(operands.begin(), find_if(operands, isStep)));
    if (count_if(operands, isStep) != 1 || !operation || common.value_or(*operation) != *operation)
      return std::nullopt;
    common = operation;
  }
  if (!common || !isStep(phi.getIncomingValueForBlock(loop.getLoopLatch())))
    return std::nullopt;
  std::tie(found.opcode, found.intrinsic) = *common;
  return found;
}

Constant *Reduction::identity() const {
  return opcode ? ConstantExpr::getBinOpIdentity(opcode, phi->getType())
                : ConstantExpr::getIntrinsicIdentity(intrinsic, phi->getType());
}

Value *Reduction::combine(IRBuilderBase &ir, Value *earlier, Value *later) const {
  return opcode ? ir.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), earlier, later)
                : ir.CreateBinaryIntrinsic(intrinsic, earlier, later);
}

} // namespace lanewise::vectorize::threads
