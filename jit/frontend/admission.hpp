// The gate between a front end and the passes.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

/// Takes a verified module. Refuses what is valid IR but would abort LLVM's back end, and then
/// makes the module `machine`'s: position-independent, with its CPU, and open to optimization.
///
/// C may have functions for a better CPU, and call those only where it finds one. Under
/// `trustsFeatures`, such a module keeps the features that its functions have.
llvm::Error admit(llvm::Module &module, const llvm::TargetMachine &machine, bool trustsFeatures);

/// What an admitted function may use that `machine` lacks.
std::vector<std::string> featuresBeyond(const llvm::Function &function,
                                        const llvm::TargetMachine &machine);

} // namespace lanewise::jit
