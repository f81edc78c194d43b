#pragma once

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace lanewise::jit {

/// Splits each `fmuladd` if the CPU cannot fuse it. LLVM folds one with constant operands as if it
/// were fused, so the result would depend on which loops the passes happen to unroll.
void settleContraction(llvm::Module &module, const llvm::TargetMachine &machine);

} // namespace lanewise::jit
