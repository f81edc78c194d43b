//     kmovb k1, k2        =>        kandb k1, k1, k2
//
// To mask eight bytes, the back end masks sixteen and clears the upper lanes with a narrow move.
// LLVM 22's register allocator takes that move for a copy, and drops it if the result is spilled.
// The access then touches lanes that do not exist. An `and` clears them too, and is no copy.
//
// In the IR, the `and` is with a constant that the back end cannot see.
#include "vectorize/workarounds/faults.hpp"
#include "vectorize/workarounds/fence.hpp"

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
    if (skipsWorkaround(function.getFunction(), maskExtensionsName))
      return false;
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

/// The mask with an explicit `and` on the lanes from `first`, which are zeros.
Value *clearedFrom(IRBuilder<> &build, Value *mask, unsigned first) {
  SmallVector<Constant *> kept;
  for (unsigned lane = 0; lane < lengthOf(mask); ++lane)
    kept.push_back(build.getInt1(lane < first));
  return build.CreateAnd(mask, fenced(build, ConstantVector::get(kept)));
}

/// Does the back end's widening of a masked access to eight bytes.
bool widen(IntrinsicInst &access) {
  constexpr unsigned narrow = 8;
  if (!is_contained({Intrinsic::masked_load, Intrinsic::masked_store, Intrinsic::masked_expandload,
                     Intrinsic::masked_compressstore},
                    access.getIntrinsicID()))
    return false;
  const bool isStore = access.getType()->isVoidTy();
  const Value *data = access.getArgOperand(isStore ? 0 : 2);
  if (lengthOf(data) != narrow || !data->getType()->isIntOrIntVectorTy(8) ||
      isa<Constant>(access.getArgOperand(isStore ? 2 : 1)))
    return false;
  IRBuilder<> build(&access);
  SmallVector<Value *> arguments(access.args());
  for (Value *&argument : arguments)
    if (argument->getType()->isVectorTy()) {
      argument = withLength(build, argument, 2 * narrow);
      if (argument->getType()->isIntOrIntVectorTy(1))
        argument = clearedFrom(build, argument, narrow);
    }
  CallInst *wide = build.CreateIntrinsic(isStore ? access.getType() : arguments[2]->getType(),
                                         access.getIntrinsicID(), arguments);
  wide->setAttributes(access.getAttributes());
  if (!isStore)
    access.replaceAllUsesWith(withLength(build, wide, narrow));
  access.eraseFromParent();
  return true;
}

bool isMask(const Value *value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

/// The lanes ahead of those that a shuffle of masks fills with zeros.
unsigned variableLanes(const ShuffleVectorInst &shuffle) {
  unsigned lanes = lengthOf(&shuffle);
  const auto isZero = [&](int source) {
    const unsigned length = lengthOf(shuffle.getOperand(0));
    const auto *constant =
        source < 0 ? nullptr : dyn_cast<Constant>(shuffle.getOperand(source / length));
    return constant && PatternMatch::match(constant->getAggregateElement(source % length),
                                           PatternMatch::m_Zero());
  };
  while (lanes > 0 && isZero(shuffle.getMaskValue(lanes - 1)))
    --lanes;
  return lanes;
}

} // namespace

bool clearMaskExtension(Instruction &instruction, Destination /*destination*/) {
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return widen(*call);
  if (!isMask(&instruction) || lengthOf(&instruction) <= 8)
    return false;
  if (isa<BitCastInst>(instruction))
    return comesFrom(instruction.getOperand(0), isMask,
                     IsaPred<CastInst, BinaryOperator, FreezeInst>) &&
           fence(instruction.getOperandUse(0));
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  if (!shuffle || variableLanes(*shuffle) == lengthOf(shuffle))
    return false;
  IRBuilder<> build(&instruction);
  return replace(instruction,
                 clearedFrom(build, build.Insert(shuffle->clone()), variableLanes(*shuffle)));
}

Pass *createMaskExtensionsPass() { return new MaskExtensions(); }

} // namespace lanewise::vectorize
