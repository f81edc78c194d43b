#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace lanewise::jit {

/// Where a function is one loop with a scalar copy for short inputs, moves all else to a function
/// of its own. No optimizer may follow.
void separateShortPaths(llvm::Module &module);

} // namespace lanewise::jit
