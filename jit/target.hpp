// The one description of the CPU that the front end, the passes and codegen share.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <memory>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

/// Succeeds for "native" and for LLVM's names of x86-64 CPUs.
llvm::Error checkCpuName(llvm::StringRef cpu);

/// A machine that makes position-independent code, for the JIT and for shared libraries alike. It
/// serves one thread at a time.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine(llvm::StringRef cpu);

/// Fails if `machine` may use a feature that this computer lacks.
llvm::Error checkHostRuns(const llvm::TargetMachine &machine);

} // namespace lanewise::jit
