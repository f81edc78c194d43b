// The headers that come with the compiler, such as stddef.h and immintrin.h. Lanewise carries them.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace lanewise::jit {

constexpr const char *builtinHeaderFolder = "/lanewise/include";

/// `files`, with the headers in `builtinHeaderFolder`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withBuiltinHeaders(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

} // namespace lanewise::jit
