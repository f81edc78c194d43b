#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace lanewise::vectorize {

/// A machine pass that keeps the zeros above a mask that the x86 back end has widened.
llvm::Pass *createMaskExtensionsPass();

} // namespace lanewise::vectorize
