// LLVM 22 does not record what an intrinsic needs: it aborts when it cannot select one. Clang does
// record it for its builtins, and most intrinsics stand for a builtin. The rest are judged by name.
#include "jit/intrinsic_features.hpp"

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

} // namespace

std::string missingFeatures(const llvm::Function &intrinsic, const llvm::TargetMachine &machine) {
  static const Requirements requirements = requirementsOfBuiltins(machine.getTargetTriple());
  const llvm::MCSubtargetInfo &subtarget = *machine.getMCSubtargetInfo();
  std::string needed = requirements.lookup(intrinsic.getIntrinsicID());
  if (needed.empty())
    needed = requirementInName(intrinsic.getName(), subtarget);

  llvm::StringMap<bool> present;
  for (const auto &feature : subtarget.getEnabledProcessorFeatures())
    present[feature.Key] = true;
  return clang::Builtin::evaluateRequiredTargetFeatures(needed, present) ? "" : needed;
}

} // namespace lanewise::jit
