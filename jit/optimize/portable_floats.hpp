#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
} // namespace llvm

namespace lanewise::jit {

/// Leaves only float operations that have one result on every machine, and calls that `expandMath`
/// will fill in. It is a compile error if the source needs any other.
llvm::Error makeFloatsPortable(llvm::Module &module);

} // namespace lanewise::jit
