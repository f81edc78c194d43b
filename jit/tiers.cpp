// A module has one state, whichever build a call runs. The quick build owns it, and runs the
// constructors. The full build imports it:
//
//     quick:  @count.shared = global i32 0       full:  @count.shared = external global i32
//             @f.shared = alias ptr @f                  store ptr @f.shared, ptr @handler
//
// A function's address is state too, since code may keep it and compare it. Calls through one
// therefore stay in quick code, unless the passes have made them direct.
#include "jit/tiers.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/GlobalStatus.h>

using namespace llvm;

namespace lanewise::jit {
namespace {

/// Its value is the name under which the quick build exports the function's address.
constexpr StringLiteral sharedAttribute = "lanewise-shared";

bool isOrdinary(const GlobalVariable &variable) {
  return !variable.isDeclarationForLinker() && !variable.getName().starts_with("llvm.");
}

/// Whether no code could tell two copies of it apart.
bool canBeCopied(const GlobalVariable &variable) {
  if (!variable.hasLocalLinkage())
    return false;
  GlobalStatus uses;
  return (variable.isConstant() && variable.hasGlobalUnnamedAddr()) ||
         (!GlobalStatus::analyzeGlobal(&variable, uses) && !uses.IsCompared &&
          uses.StoredType == GlobalStatus::NotStored);
}

} // namespace

bool canTier(const Module &module) {
  return module.alias_empty() && module.getModuleInlineAsm().empty() &&
         none_of(module, [](const Function &function) {
           return any_of(function, std::mem_fn(&BasicBlock::hasAddressTaken));
         });
}

bool nameSharedState(Module &module) {
  bool shares = false;
  for (GlobalVariable &variable : make_filter_range(module.globals(), isOrdinary)) {
    if (canBeCopied(variable))
      continue;
    shares = true;
    if (variable.hasLocalLinkage()) {
      variable.setName(variable.getName() + ".shared");
      variable.setLinkage(GlobalValue::ExternalLinkage);
    }
  }
  for (const auto [position, function] : enumerate(module.getFunctionDefs()))
    if (!function.hasAvailableExternallyLinkage() && function.hasAddressTaken()) {
      function.addFnAttr(sharedAttribute, ("function" + Twine(position) + ".shared").str());
      shares = true;
    }
  return shares;
}

void lendState(Module &module) {
  for (Function &function : module)
    if (function.hasFnAttribute(sharedAttribute))
      GlobalAlias::create(GlobalValue::ExternalLinkage,
                          function.getFnAttribute(sharedAttribute).getValueAsString(), &function);
}

void borrowVariables(Module &module) {
  for (const char *name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (GlobalVariable *list = module.getNamedGlobal(name))
      list->eraseFromParent();
  for (GlobalVariable &variable : make_filter_range(module.globals(), isOrdinary)) {
    if (variable.hasLocalLinkage())
      continue;
    // The passes may still read a constant's value.
    const bool isKnown = variable.isConstant() && variable.hasDefinitiveInitializer();
    if (!isKnown)
      variable.setInitializer(nullptr);
    variable.setLinkage(isKnown ? GlobalValue::AvailableExternallyLinkage
                                : GlobalValue::ExternalLinkage);
    variable.setVisibility(GlobalValue::DefaultVisibility);
    variable.setDSOLocal(false);
  }
}

void borrowAddresses(Module &module) {
  for (Function *function : to_vector(make_pointer_range(module))) {
    if (!function->hasFnAttribute(sharedAttribute))
      continue;
    Value *quick =
        module
            .getOrInsertFunction(function->getFnAttribute(sharedAttribute).getValueAsString(),
                                 function->getFunctionType())
            .getCallee();
    function->replaceUsesWithIf(quick, [](const Use &use) {
      const auto *call = dyn_cast<CallBase>(use.getUser());
      return !call || !call->isCallee(&use);
    });
  }
}

} // namespace lanewise::jit
