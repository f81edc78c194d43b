#pragma once

namespace llvm {
class Pass;
class TargetMachine;
} // namespace llvm

namespace lanewise::vectorize {

/// An IR pass that keeps the x86 back end from reading inactive lanes of a load that it must split.
llvm::Pass *createWideMaskedLoadsPass(const llvm::TargetMachine &machine);

} // namespace lanewise::vectorize
