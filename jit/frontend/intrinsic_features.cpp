// LLVM 22 does not record what an intrinsic needs: it aborts when it cannot select one. Clang does
// record it for its builtins, and most intrinsics stand for a builtin. The rest are judged by name.
#include "jit/frontend/intrinsic_features.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {
namespace {

using Requirements = llvm::DenseMap<llvm::Intrinsic::ID, std::string>;

Requirements requirementsOfBuiltins(const llvm::Triple &triple) {
  clang::DiagnosticOptions diagnosticOptions;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), diagnosticOptions,
                                       new clang::IgnoringDiagConsumer);
  clang::TargetOptions targetOptions;
  targetOptions.Triple = triple.str();
  const llvm::IntrusiveRefCntPtr<clang::TargetInfo> target =
      clang::TargetInfo::CreateTargetInfo(diagnostics, targetOptions);

  Requirements requirements;
  for (const clang::Builtin::InfosShard &shard : target->getTargetBuiltins())
    for (const clang::Builtin::Info &builtin : shard.Infos)
      requirements[llvm::Intrinsic::getIntrinsicForClangBuiltin("x86", builtin.getName(shard))] =
          (*shard.Strings)[builtin.Offsets.Features];
  return requirements;
}

/// "llvm.x86.avx2.gather.d.d" needs avx2.
std::string requirementInName(llvm::StringRef name, const llvm::MCSubtargetInfo &subtarget) {
  name.consume_front("llvm.x86.");
  const llvm::StringRef family = name.split('.').first;
  const llvm::StringRef feature = llvm::StringSwitch<llvm::StringRef>(family)
                                      .Case("avx512", "avx512f")
                                      .Case("avx10", "avx10.2")
                                      .Case("sse41", "sse4.1")
                                      .Case("sse42", "sse4.2")
                                      .Default(family);
  const bool exists = llvm::any_of(subtarget.getAllProcessorFeatures(),
                                   [&](const auto &known) { return feature == known.Key; });
  return exists ? feature.str() : "";
}

std::string x86Requirement(const llvm::Function &intrinsic, const llvm::TargetMachine &machine) {
  static const Requirements requirements = requirementsOfBuiltins(machine.getTargetTriple());
  const std::string needed = requirements.lookup(intrinsic.getIntrinsicID());
  return needed.empty() ? requirementInName(intrinsic.getName(), *machine.getMCSubtargetInfo())
                        : needed;
}

/// "llvm.aarch64.neon.sdot.v4i32.v16i8" needs dotprod.
std::string neonRequirement(llvm::StringRef name) {
  name.consume_front("llvm.aarch64.neon.");
  return llvm::StringSwitch<const char *>(name.split('.').first)
      .Cases({"sdot", "udot"}, "dotprod")
      .Cases({"usdot", "smmla", "ummla", "usmmla"}, "i8mm")
      .Cases({"sqrdmlah", "sqrdmlsh"}, "rdm")
      .Cases({"vcadd", "vcmla"}, "complxnum")
      .Cases({"famax", "famin"}, "faminmax")
      .Cases({"fp8", "fscale"}, "fp8")
      .Case("pmull64", "aes")
      .StartsWith("bf", "bf16")
      .StartsWith("fml", "fp16fml")
      .StartsWith("frint", "fptoint")
      .StartsWith("vluti", "lut")
      .Default("");
}

} // namespace

std::string missingFeatures(const llvm::Function &intrinsic, const llvm::TargetMachine &machine) {
  const std::string needed = machine.getTargetTriple().isX86()
                                 ? x86Requirement(intrinsic, machine)
                                 : neonRequirement(intrinsic.getName());
  llvm::StringMap<bool> present;
  for (const auto &feature : machine.getMCSubtargetInfo()->getEnabledProcessorFeatures())
    present[feature.Key] = true;
  return clang::Builtin::evaluateRequiredTargetFeatures(needed, present) ? "" : needed;
}

} // namespace lanewise::jit
