// What an IR instruction costs, once the back end has selected machine instructions for it.
#pragma once

#include "vectorize/cost/price.hpp"
#include "vectorize/target/target_description.hpp"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace lanewise::vectorize {

Price priceOf(const llvm::Instruction &instruction, const TargetDescription &target);

/// How many registers a vector takes.
unsigned registersFor(const llvm::Value *value, const TargetDescription &target);

} // namespace lanewise::vectorize
