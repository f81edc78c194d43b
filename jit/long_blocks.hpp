#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace lanewise::jit {

/// Cuts each very long block into a series that the back end schedules one by one. No optimizer
/// may follow.
void splitLongBlocks(llvm::Function &function);

} // namespace lanewise::jit
