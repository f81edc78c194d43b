// The `_Thread_local` variables of loaded modules.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <span>

namespace lanewise::jit {

/// The function that code calls for its thread's copy of a variable.
constexpr llvm::StringLiteral threadLocalFinderName = "__emutls_get_address";
/// With a variable's name after it, the symbol that code passes to that function.
constexpr llvm::StringLiteral threadLocalPrefix = "__emutls_v.";

/// The address of that function. A thread's copies are freed when the thread ends.
llvm::Expected<void *> threadLocalFinder();

/// Frees every thread's copy of the variables of a module, whose writable data is `pages`.
void freeThreadLocals(std::span<char> pages);

} // namespace lanewise::jit
