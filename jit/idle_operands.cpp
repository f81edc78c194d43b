// Where lanes of an instruction's result do not matter, LLVM gives their operand any register. The
// CPU still waits for it, and if a loop carries a value there, all that follows joins that chain:
// a scan then takes three times as long.
//
//     vinserti128 $1, %xmm3, %ymm0, %ymm3   =>   vinserti128 $1, %xmm3, %ymm3, %ymm3
//
// Any value will do for such an operand, so it gets a register that the instruction reads anyway.
#include "jit/idle_operands.hpp"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

/// A register of the class that is, or overlaps, one whose value the instruction needs.
MCRegister neededRegister(const MachineInstr &instruction, const TargetRegisterClass &wanted,
                          const TargetRegisterInfo &registers) {
  for (const MachineOperand &operand : instruction.explicit_uses())
    if (operand.isReg() && operand.getReg() && operand.readsReg())
      for (const MCRegister candidate : registers.sub_and_superregs_inclusive(operand.getReg()))
        if (wanted.contains(candidate))
          return candidate;
  return {};
}

bool redirectIdleOperands(MachineInstr &instruction, const TargetSubtargetInfo &cpu) {
  constexpr unsigned leastVectorBits = 128;
  const TargetRegisterInfo &registers = *cpu.getRegisterInfo();
  bool hasChanged = false;
  for (MachineOperand &operand : instruction.explicit_uses()) {
    if (!operand.isReg() || !operand.isUndef() || operand.isTied() || !operand.isRenamable())
      continue;
    const TargetRegisterClass *wanted =
        cpu.getInstrInfo()->getRegClass(instruction.getDesc(), operand.getOperandNo());
    if (!wanted || registers.getRegSizeInBits(*wanted) < leastVectorBits)
      continue;
    if (const MCRegister needed = neededRegister(instruction, *wanted, registers)) {
      operand.setReg(needed);
      hasChanged = true;
    }
  }
  return hasChanged;
}

class IdleOperands final : public MachineFunctionPass {
public:
  explicit IdleOperands(char &identity) : MachineFunctionPass(identity) {}

  [[nodiscard]] StringRef getPassName() const override { return "Lanewise's idle operands"; }

protected:
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    bool hasChanged = false;
    for (MachineBasicBlock &block : function)
      for (MachineInstr &instruction : block)
        hasChanged |= redirectIdleOperands(instruction, function.getSubtarget());
    return hasChanged;
  }
};

} // namespace

Pass *createIdleOperandsPass() {
  // Only its address counts.
  static char identity = 0;
  return new IdleOperands(identity);
}

} // namespace lanewise::jit
