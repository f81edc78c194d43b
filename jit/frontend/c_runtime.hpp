// What a linker and a C library do for a program, and a JIT must see to itself.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace lanewise::jit {

/// Has the module's `atexit` functions and the destructors of its variables run when it is freed.
void ownExitHandlers(llvm::Module &module);

/// In code that may run along with a use of `errno`, makes math functions the calls that set it.
void keepErrno(llvm::Module &module);

} // namespace lanewise::jit
