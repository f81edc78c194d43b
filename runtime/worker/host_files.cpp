#include "runtime/worker/host_files.hpp"

#include "runtime/sandbox/channel.hpp"

#include <llvm/Support/MemoryBuffer.h>

namespace lanewise::sandbox {
namespace {

namespace vfs = llvm::vfs;

class CopiedFile final : public vfs::File {
public:
  CopiedFile(vfs::Status status, std::string_view bytes)
      : status_(std::move(status)), bytes_(bytes) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name,
                                                               std::int64_t /*size*/,
                                                               bool /*endsInZero*/,
                                                               bool /*isVolatile*/) override {
    if (status_.isDirectory())
      return std::errc::is_a_directory;
    return llvm::MemoryBuffer::getMemBufferCopy(bytes_, name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status status_;
  std::string bytes_;
};

class HostFiles final : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    if (isOwn(path))
      return ProxyFileSystem::status(path);
    const auto file = openFileForRead(path);
    return file ? (*file)->status() : file.getError();
  }
  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    if (isOwn(path))
      return ProxyFileSystem::openFileForRead(path);
    send(hostSocket, Tag::File, path.str());
    const Message answer = receive(hostSocket);
    if (answer.tag != Tag::Answer)
      return std::errc::io_error;
    HostFile file;
    Reader reader(answer.bytes);
    file.transfer(reader);
    if (file.problem)
      return std::error_code(file.problem, std::generic_category());
    using enum llvm::sys::fs::file_type;
    return std::make_unique<CopiedFile>(
        vfs::Status(path, {file.device, file.node}, {}, 0, 0, file.bytes.size(),
                    file.isFolder ? directory_file : regular_file, llvm::sys::fs::all_read),
        file.bytes);
  }

private:
  /// A relative path starts in the host's folder.
  bool isOwn(const llvm::Twine &path) {
    return path.str().starts_with('/') && getUnderlyingFS().exists(path);
  }
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
withHostFiles(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<HostFiles>(std::move(files));
}

} // namespace lanewise::sandbox
