// What an object defines, and where it gets the rest.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBufferRef.h>

#include <string>
#include <vector>

namespace lanewise::jit {

/// The global symbols that the object defines. It fails for an object of another architecture.
llvm::Expected<std::vector<std::string>> definedNames(llvm::MemoryBufferRef object);

/// The address of each undefined symbol: what `granted` gives unless that is zero, and else the C
/// library's. One that has neither and is not weak gets a trap, and is added to `unknown`.
llvm::Expected<llvm::StringMap<std::uint64_t>>
findImports(llvm::MemoryBufferRef object,
            llvm::function_ref<std::uint64_t(llvm::StringRef)> granted,
            std::vector<std::string> &unknown);

} // namespace lanewise::jit
