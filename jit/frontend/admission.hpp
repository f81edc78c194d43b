// The gate between a front end and the passes.
#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

/// Takes a verified module. Refuses what is valid IR but would abort LLVM's back end, and then
/// makes the module `machine`'s: position-independent, with its CPU, and open to optimization.
llvm::Error admit(llvm::Module &module, const llvm::TargetMachine &machine);

} // namespace lanewise::jit
