#pragma once

#include "jit/kernel.hpp"

namespace llvm {
class Function;
} // namespace llvm

namespace lanewise::jit {

/// The signature of an IR function. What each pointer points to is inferred from its uses.
Kernel reflectKernel(const llvm::Function &function);

} // namespace lanewise::jit
