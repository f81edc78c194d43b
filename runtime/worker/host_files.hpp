#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace lanewise::sandbox {

/// `files`, and what the host gives for a path that they lack.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withHostFiles(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

} // namespace lanewise::sandbox
