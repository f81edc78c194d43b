#include "jit/frontend/admission.hpp"

#include "jit/frontend/intrinsic_features.hpp"
#include "support/failure.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {
namespace {

llvm::Error refuse(const llvm::GlobalValue &where, const llvm::Twine &why) {
  return fail(ErrorCode::CompileError, "'" + where.getName() + "' " + why);
}

llvm::Error checkType(const llvm::GlobalValue &where, const llvm::Type *type,
                      const llvm::Triple &triple) {
  if (type->isScalableTy())
    return refuse(where, "uses a scalable vector (vscale), which Lanewise does not compile; use a "
                         "fixed vector such as <8 x float>, or scalar code");
  if (type->isTargetExtTy() || type->getScalarType()->isPPC_FP128Ty() ||
      (!triple.isX86() && (type->getScalarType()->isX86_FP80Ty() || type->isX86_AMXTy())))
    return refuse(where,
                  "uses a type of another target; generate the IR for " + triple.getArchName());
  return llvm::Error::success();
}

llvm::Error checkCallee(const llvm::Function &caller, const llvm::Function &callee,
                        const llvm::TargetMachine &machine) {
  const llvm::StringRef name = callee.getName();
  if (!callee.isIntrinsic())
    return llvm::Error::success();
  if (callee.getIntrinsicID() == llvm::Intrinsic::not_intrinsic)
    return refuse(caller, "calls " + name +
                              ", which is not an intrinsic of LLVM 22; check its name and types");
  if (callee.getIntrinsicID() == llvm::Intrinsic::vscale ||
      callee.getIntrinsicID() == llvm::Intrinsic::vp_load_ff)
    return refuse(caller, "calls " + name +
                              ", which Lanewise does not compile; use fixed vectors and plain or "
                              "masked loads");
  if (callee.getIntrinsicID() == llvm::Intrinsic::experimental_vector_extract_last_active)
    return refuse(caller, "calls " + name +
                              ", on which LLVM 22 may never end; find the lane with llvm.ctlz on "
                              "the mask's bits");
  if (!callee.isTargetIntrinsic())
    return llvm::Error::success();
  const char *family = machine.getTargetTriple().isX86() ? "llvm.x86" : "llvm.aarch64.neon";
  if (!name.starts_with(family))
    return refuse(caller, "calls " + name +
                              ", an intrinsic of another target; use portable IR or an " + family +
                              " intrinsic");
  return llvm::Error::success();
}

llvm::Error checkConvention(const llvm::Function &function, llvm::CallingConv::ID convention,
                            const llvm::Triple &triple) {
  using namespace llvm::CallingConv;
  if (llvm::is_contained<ID>(
          {C, Fast, Cold, Tail, PreserveMost, PreserveAll, PreserveNone, Swift, SwiftTail},
          convention) ||
      (triple.isX86()
           ? llvm::is_contained<ID>({X86_64_SysV, Win64, X86_VectorCall, X86_RegCall}, convention)
           : convention == AArch64_VectorCall))
    return llvm::Error::success();
  return refuse(function, "uses a calling convention of another target or runtime; remove it to "
                          "get C's");
}

llvm::Error checkInstruction(const llvm::Instruction &instruction,
                             const llvm::TargetMachine &machine) {
  const llvm::Function &function = *instruction.getFunction();
  llvm::SmallVector<const llvm::Type *> types{instruction.getType()};
  for (const llvm::Value *operand : instruction.operands())
    types.push_back(operand->getType());
  if (const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
    types.push_back(slot->getAllocatedType());
  if (const auto *address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    types.push_back(address->getSourceElementType());
  for (const llvm::Type *type : types)
    if (llvm::Error error = checkType(function, type, machine.getTargetTriple()))
      return error;

  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (!call)
    return llvm::Error::success();
  if (llvm::Error error =
          checkConvention(function, call->getCallingConv(), machine.getTargetTriple()))
    return error;
  if (const llvm::Function *callee = call->getCalledFunction())
    return checkCallee(function, *callee, machine);
  return llvm::Error::success();
}

llvm::Error checkFunction(const llvm::Function &function, const llvm::TargetMachine &machine) {
  if (function.hasGC())
    return refuse(function, "names a garbage collector, and Lanewise has none; remove its 'gc'");
  if (llvm::Error error =
          checkConvention(function, function.getCallingConv(), machine.getTargetTriple()))
    return error;
  for (const llvm::Type *type : function.getFunctionType()->subtypes())
    if (llvm::Error error = checkType(function, type, machine.getTargetTriple()))
      return error;
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (llvm::Error error = checkInstruction(instruction, machine))
      return error;
  return llvm::Error::success();
}

llvm::Error checkFeatures(const llvm::Module &module, const llvm::TargetMachine &machine) {
  for (const llvm::Function &callee : module) {
    if (!callee.isTargetIntrinsic() || callee.use_empty())
      continue;
    const auto *call = llvm::dyn_cast<llvm::Instruction>(callee.user_back());
    if (const std::string missing = missingFeatures(callee, machine); call && !missing.empty())
      return refuse(*call->getFunction(), "calls " + callee.getName() + ", which needs " + missing +
                                              ", and the CPU " + machine.getTargetCPU() +
                                              " lacks that; set cpu to one that has it");
  }
  return llvm::Error::success();
}

void retarget(llvm::Function &function, const llvm::TargetMachine &machine, bool keepsFeatures) {
  function.removeFnAttr("tune-cpu");
  if (!keepsFeatures || !function.hasFnAttribute("target-features")) {
    function.addFnAttr("target-cpu", machine.getTargetCPU());
    function.addFnAttr("target-features", machine.getTargetFeatureString());
  }
  // Older versions of rustc name a routine of their own runtime.
  if (function.getFnAttribute("probe-stack").getValueAsString() == "__rust_probestack")
    function.addFnAttr("probe-stack", "inline-asm");
  if (function.hasOptNone()) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
  }
}

void makePositionIndependent(llvm::Module &module) {
  module.setModuleFlag(llvm::Module::Min, "PIC Level", std::uint32_t{llvm::PICLevel::BigPIC});
  if (module.getPIELevel() != llvm::PIELevel::Default)
    module.setModuleFlag(llvm::Module::Max, "PIE Level", std::uint32_t{llvm::PIELevel::Default});
  for (llvm::GlobalObject &object : module.global_objects()) {
    // What the module does not define may lie anywhere in the address space.
    if (object.isDeclarationForLinker()) {
      object.setVisibility(llvm::GlobalValue::DefaultVisibility);
      object.setDSOLocal(false);
    }
    // The JIT expects every external definition to survive the passes.
    if (object.hasLinkOnceLinkage())
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
    object.setComdat(nullptr);
  }
}

} // namespace

llvm::Error admit(llvm::Module &module, const llvm::TargetMachine &machine, bool trustsFeatures) {
  if (!module.ifunc_empty())
    return refuse(*module.ifunc_begin(), "is chosen at load time (an ifunc), which a JIT has no "
                                         "need of; define it as a plain function and set cpu");
  for (const llvm::Function &function : module.getFunctionDefs())
    if (llvm::Error error = checkFunction(function, machine))
      return error;
  llvm::Error lack = checkFeatures(module, machine);
  if (!trustsFeatures && lack)
    return lack;
  const bool keepsFeatures = llvm::errorToBool(std::move(lack));
  for (llvm::Function &function : module.getFunctionDefs())
    retarget(function, machine, keepsFeatures);
  makePositionIndependent(module);
  return llvm::Error::success();
}

std::vector<std::string> featuresBeyond(const llvm::Function &function,
                                        const llvm::TargetMachine &machine) {
  std::vector<std::string> beyond;
  const llvm::StringRef features = function.getFnAttribute("target-features").getValueAsString();
  if (features == machine.getTargetFeatureString())
    return beyond;
  const llvm::MCSubtargetInfo &cpu = *machine.getMCSubtargetInfo();
  for (const llvm::SubtargetFeatureKV &feature : cpu.getAllProcessorFeatures())
    if (!cpu.hasFeature(feature.Value) &&
        llvm::is_contained(llvm::split(features, ','), std::string("+") + feature.Key))
      beyond.emplace_back(feature.Key);
  return beyond;
}

} // namespace lanewise::jit
