#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace lanewise::jit {

/// Has x86's back end move 16-bit floats as the integers that hold their bits.
void moveHalvesAsBits(llvm::Function &function);

} // namespace lanewise::jit
