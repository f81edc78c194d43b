#include "jit/frontend/reach.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

using namespace llvm;

namespace lanewise::jit {

Globals leadingTo(GlobalValue &value) {
  SetVector<Constant *> seen;
  seen.insert(&value);
  Globals found;
  for (std::size_t next = 0; next < seen.size(); ++next) {
    if (auto *global = dyn_cast<GlobalValue>(seen[next]))
      found.insert(global);
    for (User *user : seen[next]->users()) {
      auto *instruction = dyn_cast<Instruction>(user);
      seen.insert(instruction ? instruction->getFunction() : cast<Constant>(user));
    }
  }
  return found;
}

void dropUnreached(Module &module) {
  ModuleAnalysisManager none;
  GlobalDCEPass().run(module, none);
}

bool anyAssembly(const Module &module, function_ref<bool(StringRef)> test) {
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (const auto *call = dyn_cast<CallBase>(&instruction);
          call && call->isInlineAsm() &&
          test(cast<InlineAsm>(call->getCalledOperand())->getAsmString()))
        return true;
  return test(module.getModuleInlineAsm());
}

} // namespace lanewise::jit
