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
    return folder;
  }();
  return *files;
}

class WithBuiltinHeaders final : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    return holderOf(path).status(path);
  }
  bool exists(const llvm::Twine &path) override { return holderOf(path).exists(path); }
  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    return holderOf(path).openFileForRead(path);
  }

private:
  [[nodiscard]] vfs::FileSystem &holderOf(const llvm::Twine &path) const {
    return path.str().starts_with(builtinHeaderFolder) ? builtinHeaders() : getUnderlyingFS();
  }
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
withBuiltinHeaders(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<WithBuiltinHeaders>(std::move(files));
}

} // namespace lanewise::jit
