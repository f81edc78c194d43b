// Lets two builds of one module, the quick and the full, run side by side.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace lanewise::jit {

/// False if code holds what the other build could not share: an alias, a label's address, or
/// assembly outside its functions.
bool canTier(const llvm::Module &module);

/// For both builds, ahead of all passes. Returns whether the full one will depend on the quick.
bool nameSharedState(llvm::Module &module);

/// For the quick build.
void lendState(llvm::Module &module);

/// For the full build, before its passes and after them.
void borrowVariables(llvm::Module &module);
void borrowAddresses(llvm::Module &module);

} // namespace lanewise::jit
