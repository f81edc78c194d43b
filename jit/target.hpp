// The one description of the CPU that the front end, the passes and codegen share.
#pragma once

#include "jit/architecture.hpp"
#include "jit/back_end.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

/// Succeeds for "native" and for LLVM's names of x86-64 and AArch64 CPUs.
llvm::Error checkCpuName(llvm::StringRef cpu);

/// A machine that makes position-independent code, for the JIT and for shared libraries alike. It
/// serves one thread at a time.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachine(llvm::StringRef cpu, Architecture architecture = Architecture::X86);

struct Machine {
  std::unique_ptr<llvm::TargetMachine> target;
  /// For objects, if an earlier compile has left one.
  std::unique_ptr<BackEnd> backEnd;
  std::unique_ptr<BackEnd> quickBackEnd;
};

/// The same from a few that are kept for reuse, since a machine builds large tables at its first
/// use. It goes back when the last pointer to it is gone.
llvm::Expected<std::shared_ptr<Machine>> borrowMachine(llvm::StringRef cpu,
                                                       Architecture architecture);

/// The features of the instruction set that `machine`'s code may use. For another architecture
/// than the host's, it is that one's name.
std::vector<std::string> requiredFeatures(const llvm::TargetMachine &machine);

/// Fails if this computer lacks one of the features that code for `cpu` needs.
llvm::Error checkHostHas(llvm::StringRef cpu, llvm::ArrayRef<std::string> features);

/// Fails if `machine` may use a feature that this computer lacks.
llvm::Error checkHostRuns(const llvm::TargetMachine &machine);

/// This computer's CPU by name, or the best x86-64 level if it lacks a feature of that name, as a
/// virtual machine often does.
std::string portableHostCpu();

/// This computer's CPU and each feature that it has or lacks.
std::string describeHost();

} // namespace lanewise::jit
