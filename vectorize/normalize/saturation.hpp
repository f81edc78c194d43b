#pragma once

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace lanewise::vectorize {

/// A saturating sum or difference that is equal to the instruction, placed ahead of it. Or null.
llvm::Value *asSaturation(llvm::Instruction &root);

} // namespace lanewise::vectorize
