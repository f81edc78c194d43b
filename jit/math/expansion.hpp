#pragma once

#include "vectorize/target/target_description.hpp"

namespace llvm {
class Module;
} // namespace llvm

namespace lanewise::jit {

/// Gives code to the module's calls of Lanewise's own math functions, and to those of the
/// compiler's complex products and quotients. If `inlines`, vector calls in loops become part of
/// them.
void expandMath(llvm::Module &module, const vectorize::TargetDescription &target, bool inlines);

} // namespace lanewise::jit
