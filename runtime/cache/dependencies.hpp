// What a compile learned from the disk, and whether that still holds.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <span>
#include <string>
#include <vector>

namespace lanewise::cache {

/// The disk, as one compile sees it. Paths at which it finds nothing count too, since a header that
/// appears there later would hide another.
class RecordingDisk final : public llvm::vfs::ProxyFileSystem {
public:
  RecordingDisk() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

  /// False if a file cannot be read again with the same outcome, as a pipe cannot.
  [[nodiscard]] bool isRepeatable() const { return isRepeatable_; }
  /// Three texts for each path, valid while this lives.
  [[nodiscard]] std::vector<std::string_view> facts() const;

private:
  struct Fact {
    std::string stamp;
    std::string digest;
  };

  void note(const std::string &path, bool readsContents);

  std::map<std::string, Fact> facts_;
  bool isRepeatable_ = true;
};

bool stillHold(std::span<const std::string_view> facts);

} // namespace lanewise::cache
