// Where the standard headers are, and a copy of them for a compiler that may not read the disk.
#pragma once

#include "jit/architecture.hpp"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <vector>

namespace lanewise::jit {

std::vector<const char *> systemHeaderFolders(Architecture architecture);

/// Those of the newest libstdc++, if the system has one.
const std::vector<std::string> &cppHeaderFolders(Architecture architecture);

/// Whether it is one of standard C or C++, or of the x86 intrinsics, such as "math.h".
bool isStandardHeader(llvm::StringRef name);

/// Whether `-std` takes it for C or C++.
bool isStandardName(llvm::StringRef name);

/// A file system in memory with the system's standard headers, what those include, and nothing
/// else.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> loadStandardHeaders();

} // namespace lanewise::jit
