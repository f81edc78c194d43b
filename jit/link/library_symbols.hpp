#pragma once

#include <string>

namespace lanewise::jit {

/// The address of a symbol that every kernel may use, or null: libm, libmvec, the compiler's
/// builtins, and the C library's allocation, memory, string and printing functions. It needs
/// nothing of LLVM, since the sandbox's runner has none.
void *findLibrarySymbol(const std::string &name);

} // namespace lanewise::jit
