#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace lanewise::jit {

/// Makes the back end translate each instruction by itself, so that none of its rewrites can apply.
/// The code is slow, and serves to judge other code by.
void isolateInstructions(llvm::Module &module);

} // namespace lanewise::jit
