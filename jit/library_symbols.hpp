#pragma once

#include <llvm/ADT/StringRef.h>

namespace lanewise::jit {

/// The address of a symbol that every kernel may use, or null: libm, libmvec, the compiler's
/// builtins, and the C library's allocation, memory, string and printing functions.
void *findLibrarySymbol(llvm::StringRef name);

} // namespace lanewise::jit
