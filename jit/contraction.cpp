#include "jit/contraction.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace lanewise::jit {

void settleContraction(Module &module, const TargetMachine &machine) {
  const MCSubtargetInfo &cpu = *machine.getMCSubtargetInfo();
  if (machine.getTargetTriple().isAArch64() || cpu.checkFeatures("+fma") ||
      cpu.checkFeatures("+fma4"))
    return;
  for (Function &intrinsic : module) {
    if (intrinsic.getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    for (User *user : make_early_inc_range(intrinsic.users())) {
      auto *call = cast<CallInst>(user);
      IRBuilder<> ir(call);
      ir.setFastMathFlags(call->getFastMathFlags());
      Value *product = ir.CreateFMul(call->getArgOperand(0), call->getArgOperand(1));
      call->replaceAllUsesWith(ir.CreateFAdd(product, call->getArgOperand(2)));
      call->eraseFromParent();
    }
  }
}

} // namespace lanewise::jit
