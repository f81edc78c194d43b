#include "jit/frontend/builtin_headers.hpp"

// The texts, one after another, each with a final zero.
#define BUILTIN_HEADER(folder, name, size)                                                         \
  ".incbin \"" folder "/" name "\", 0, " #size "\n.byte 0\n"
asm(".pushsection .rodata\nlanewiseBuiltinHeaders:\n"
#include "builtin_headers.inc"
    ".popsection");
#undef BUILTIN_HEADER
extern "C" __attribute__((visibility("hidden"))) const char lanewiseBuiltinHeaders;

namespace lanewise::jit {
namespace {

namespace vfs = llvm::vfs;

/// Up to GCC 14, every search of libstdc++ goes through a loop that is unrolled by hand, with four
/// exits and a switch for the rest. This overload wins over it, and picks the library's plain loop.
constexpr const char *plainSearches = R"(#pragma once
#include_next <bits/stl_algobase.h>
#if _GLIBCXX_RELEASE < 15 && __cplusplus >= 201103L
namespace std {
template <typename _It, typename _Test>
_GLIBCXX20_CONSTEXPR _It __find_if(_It __from, _It __to, _Test __test, random_access_iterator_tag)
    __attribute__((__enable_if__(true, ""))) {
  return std::__find_if(__from, __to, __test, input_iterator_tag());
}
}
#endif
)";

vfs::FileSystem &builtinHeaders() {
  static const auto files = [] {
    const std::initializer_list<std::pair<const char *, std::size_t>> headers = {
#define BUILTIN_HEADER(folder, name, size) {name, size},
#include "builtin_headers.inc" // NOLINT(readability-duplicate-include)
#undef BUILTIN_HEADER
    };
    auto folder = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    const char *text = &lanewiseBuiltinHeaders;
    for (const auto &[name, size] : headers) {
      folder->addFile(llvm::Twine(builtinHeaderFolder) + "/" + name, /*ModificationTime=*/0,
                      llvm::MemoryBuffer::getMemBuffer({text, size}));
      text += size + 1;
    }
    folder->addFile(llvm::Twine(builtinCppFolder) + "/bits/stl_algobase.h", /*ModificationTime=*/0,
                    llvm::MemoryBuffer::getMemBuffer(plainSearches));
    return folder;
  }();
  return *files;
}

class WithBuiltinHeaders final : public vfs::ProxyFileSystem {
public:
  WithBuiltinHeaders(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files,
                     llvm::IntrusiveRefCntPtr<vfs::FileSystem> own)
      : ProxyFileSystem(std::move(files)), own_(std::move(own)) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    return holderOf(path).status(path);
  }
  bool exists(const llvm::Twine &path) override { return holderOf(path).exists(path); }
  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    return holderOf(path).openFileForRead(path);
  }

private:
  [[nodiscard]] vfs::FileSystem &holderOf(const llvm::Twine &path) const {
    const std::string name = path.str();
    if (own_ && name.starts_with(ownFolder))
      return *own_;
    return name.starts_with(builtinHeaderFolder) ? builtinHeaders() : getUnderlyingFS();
  }

  llvm::IntrusiveRefCntPtr<vfs::FileSystem> own_;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
withBuiltinHeaders(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files,
                   llvm::IntrusiveRefCntPtr<vfs::FileSystem> own) {
  return llvm::makeIntrusiveRefCnt<WithBuiltinHeaders>(std::move(files), std::move(own));
}

} // namespace lanewise::jit
