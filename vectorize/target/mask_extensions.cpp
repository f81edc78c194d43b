//     kmovb k1, k2        =>        kandb k1, k1, k2
//
// To mask eight bytes, the back end masks sixteen and clears the upper lanes with a narrow move.
// LLVM 22's register allocator takes that move for a copy, and drops it if the result is spilled.
// The access then touches lanes that do not exist. An `and` clears them too, and is no copy.
#include "vectorize/target/mask_extensions.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

/// LLVM installs no header with x86's opcodes, so they are found by name.
DenseMap<unsigned, unsigned> findReplacements(const TargetInstrInfo &instructions) {
  StringMap<unsigned> opcodes;
  for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); ++opcode)
    if (const StringRef name = instructions.getName(opcode); name.starts_with("K"))
      opcodes[name] = opcode;
  DenseMap<unsigned, unsigned> replacements;
  for (const std::string size : {"B", "W", "D"})
    replacements[opcodes.at("KMOV" + size + "kk")] = opcodes.at("KAND" + size + "kk");
  return replacements;
}

/// It runs straight after instruction selection, when no real copy is a move yet.
class MaskExtensions : public MachineFunctionPass {
public:
  MaskExtensions() : MachineFunctionPass(identity) {}

  StringRef getPassName() const override { return "Lanewise mask extensions"; }

protected:
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    const TargetInstrInfo &instructions = *function.getSubtarget().getInstrInfo();
    static const DenseMap<unsigned, unsigned> replacements = findReplacements(instructions);
    bool changed = false;
    for (MachineBasicBlock &block : function)
      for (MachineInstr &move : block)
        if (const unsigned opcode = replacements.lookup(move.getOpcode())) {
          move.setDesc(instructions.get(opcode));
          move.getOperand(1).setIsKill(false);
          move.addOperand(function, MachineOperand(move.getOperand(1)));
          changed = true;
        }
    return changed;
  }

private:
  static inline char identity = 0;
};

} // namespace

Pass *createMaskExtensionsPass() { return new MaskExtensions(); }

} // namespace lanewise::vectorize
