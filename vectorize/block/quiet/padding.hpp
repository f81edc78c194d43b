#pragma once

#include "vectorize/target/target_description.hpp"

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace lanewise::vectorize {

class Tally;

/// Whether this is a blend of two float operations that the back end fuses, so that each lane does
/// only one of them.
bool isOneInstruction(llvm::Instruction &blend, const TargetDescription &target);

/// Makes each lane of a float operation that is not read, or that the back end would add, repeat
/// one that is read.
void padUnreadLanes(llvm::Function &function, const TargetDescription &target, Tally &tally);

} // namespace lanewise::vectorize
