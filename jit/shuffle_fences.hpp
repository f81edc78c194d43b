#pragma once

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

/// Keeps LLVM 22's x86 back end from an endless loop. To be run right before it.
void fenceShuffles(llvm::Module &module, const llvm::TargetMachine &machine);

} // namespace lanewise::jit
