#pragma once

#include <string>

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

/// The CPU features that an `llvm.x86` or `llvm.aarch64.neon` intrinsic needs, such as
/// "avx512vl,avx512bw", if `machine` lacks them. Otherwise, or if they are not known, an empty
/// string.
std::string missingFeatures(const llvm::Function &intrinsic, const llvm::TargetMachine &machine);

} // namespace lanewise::jit
