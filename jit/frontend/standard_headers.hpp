// Where C's headers are, and a copy of them for a compiler that may not read the disk.
#pragma once

#include "jit/architecture.hpp"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <vector>

namespace lanewise::jit {

std::vector<const char *> systemHeaderFolders(Architecture architecture);

/// A file system in memory with the system's headers for standard C and for x86 intrinsics, what
/// those include, and nothing else.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> loadStandardHeaders();

} // namespace lanewise::jit
