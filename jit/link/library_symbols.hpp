#pragma once

#include <span>
#include <string>

namespace lanewise::jit {

/// The address of a symbol that every kernel may use, or null: libm, libmvec, libstdc++, the
/// compiler's builtins, and most of the C library apart from files, sockets and processes. It needs
/// nothing of LLVM, since the sandbox's runner has none.
void *findLibrarySymbol(const std::string &name);

/// The message for symbols that nobody defines, without a remedy.
std::string describeUnknown(std::span<const std::string> names);

} // namespace lanewise::jit
