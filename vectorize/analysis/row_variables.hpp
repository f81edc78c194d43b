#pragma once

namespace llvm {
class Instruction;
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace lanewise::vectorize {

/// The same value, in terms of the variables that the loops around `place` carry anyway, where
/// those move as it does. The result is only good for expanding.
const llvm::SCEV *byRowVariables(const llvm::SCEV *expression, const llvm::Instruction &place,
                                 llvm::ScalarEvolution &evolution);

} // namespace lanewise::vectorize
