#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace lanewise::vectorize {

/// A machine pass that keeps each mask that the x86 back end has made from sign bits.
llvm::Pass *createSignMasksPass();

} // namespace lanewise::vectorize
