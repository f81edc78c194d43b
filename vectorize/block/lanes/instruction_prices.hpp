// What an IR instruction costs, once the back end has selected machine instructions for it.
#pragma once

#include "vectorize/target/target_description.hpp"

namespace llvm {
class Instruction;
} // namespace llvm

namespace lanewise::vectorize {

/// In simple vector instructions. Straight-line code is bound by throughput far more often than by
/// latency, so prices add up.
double priceOf(const llvm::Instruction &instruction, const TargetDescription &target);

} // namespace lanewise::vectorize
