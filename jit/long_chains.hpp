#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace lanewise::jit {

/// Lets long, independent chains of vector arithmetic take turns, if the registers hold them all.
void braidChains(llvm::Function &function, unsigned registers, unsigned registerBits);

} // namespace lanewise::jit
