// Which operations can raise the float flags invalid, divide-by-zero, overflow and underflow.
// Signalling NaNs are left out of account.
#pragma once

#include "vectorize/target/target_description.hpp"

#include <cstdint>

namespace llvm {
class Instruction;
} // namespace llvm

namespace lanewise::vectorize {

class Recipe;

enum class FloatRisk : std::uint8_t {
  None,
  /// If one operand is NaN, it raises nothing and gives NaN.
  Arithmetic,
  /// An ordered comparison, a minimum or a maximum. It raises invalid for NaN, and nothing else.
  Ordering,
  /// A conversion to an integer, or an intrinsic with an integer operand. Zero raises nothing.
  Conversion,
};

/// Neither counts calls of functions, nor what lowering makes of a cycle or an integer division.
FloatRisk riskOf(const Recipe &recipe);
FloatRisk riskOf(const llvm::Instruction &instruction);

/// The back end widens a shorter vector of floats, with lanes that may hold anything.
inline unsigned leastFloatBits(const TargetDescription &target) {
  return target.neon ? TargetDescription::blockBits / 2 : TargetDescription::blockBits;
}

} // namespace lanewise::vectorize
