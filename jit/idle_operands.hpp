#pragma once

namespace llvm {
class Pass;
} // namespace llvm

namespace lanewise::jit {

/// A pass for machine code that has its registers. After it, no vector instruction waits for a
/// register whose value it does not need. Whoever runs it owns it.
llvm::Pass *createIdleOperandsPass();

} // namespace lanewise::jit
