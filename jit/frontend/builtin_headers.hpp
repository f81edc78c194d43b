// The headers that come with the compiler, such as stddef.h and immintrin.h. Lanewise carries them.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace lanewise::jit {

constexpr const char *builtinHeaderFolder = "/lanewise/include";
/// Those that come ahead of the C++ library's, and add to them.
constexpr const char *builtinCppFolder = "/lanewise/include/c++";
/// For files that one compile makes up.
constexpr const char *ownFolder = "/lanewise/own";

/// `files`, with the headers in `builtinHeaderFolder`, and with `own` for `ownFolder`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withBuiltinHeaders(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                   llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> own = nullptr);

} // namespace lanewise::jit
