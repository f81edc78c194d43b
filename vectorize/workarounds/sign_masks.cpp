//     vpmovd2m k1, ymm0                  vpmovd2m k1, ymm0
//                              =>        (a use of k1)
//     kmovb    eax, k1                   kmovb    eax, k1
//     korb     k1, k1, k2                korb     k1, k1, k2
//
// A late pass of LLVM 22 merges the first two into `vmovmskps`, and overlooks a later reader of the
// mask if that also writes it. A use that is no instruction keeps the two apart.
//
// In the IR, a fence goes wherever a mask may move to a general register.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// LLVM installs no header with x86's opcodes, so they are found by name.
DenseSet<unsigned> findMergeable(const TargetInstrInfo &instructions) {
  DenseSet<unsigned> opcodes;
  for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); ++opcode)
    if (const StringRef name = instructions.getName(opcode);
        name.starts_with("VPMOV") && (name.ends_with("2MZ128kr") || name.ends_with("2MZ256kr")))
      opcodes.insert(opcode);
  return opcodes;
}

/// It runs when registers and the order of instructions are final.
class SignMasks : public MachineFunctionPass {
public:
  SignMasks() : MachineFunctionPass(identity) {}

  StringRef getPassName() const override { return "Lanewise sign masks"; }

protected:
  bool runOnMachineFunction(MachineFunction &function) override {
    if (skipsWorkaround(function.getFunction(), signMasksName))
      return false;
    const TargetInstrInfo &instructions = *function.getSubtarget().getInstrInfo();
    static const DenseSet<unsigned> mergeable = findMergeable(instructions);
    bool changed = false;
    for (MachineBasicBlock &block : function)
      for (MachineInstr &signs : block)
        if (mergeable.contains(signs.getOpcode())) {
          BuildMI(block, std::next(signs.getIterator()), signs.getDebugLoc(),
                  instructions.get(TargetOpcode::FAKE_USE))
              .addReg(signs.getOperand(0).getReg());
          changed = true;
        }
    return changed;
  }

private:
  static inline char identity = 0;
};

/// The back end may take these accesses apart, or count their lanes.
bool mayNeedBits(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return is_contained({Intrinsic::masked_gather, Intrinsic::masked_scatter,
                         Intrinsic::masked_expandload, Intrinsic::masked_compressstore},
                        call->getIntrinsicID());
  return isa<BitCastInst, ExtractElementInst>(instruction);
}

} // namespace

bool fenceSignMask(Instruction &instruction, Destination /*destination*/) {
  if (mayNeedBits(instruction))
    for (Use &mask : instruction.operands())
      if (mask->getType()->isVectorTy() && mask->getType()->isIntOrIntVectorTy(1) &&
          !isa<Constant, FCmpInst>(mask))
        return fence(mask);
  return false;
}

Pass *createSignMasksPass() { return new SignMasks(); }

} // namespace lanewise::vectorize
