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

  /// Counts what another has seen too, which must not look at any more.
  void buildOn(llvm::IntrusiveRefCntPtr<RecordingDisk> earlier) { earlier_ = std::move(earlier); }

  /// Three texts for each path, valid while this lives.
  [[nodiscard]] std::vector<std::string_view> facts() const;
  /// Whether the same looks would find the same now. They need not in a pipe.
  [[nodiscard]] bool isCurrent() const;

private:
  struct Fact {
    std::string stamp;
    std::string digest;
  };

  void note(const std::string &path, bool readsContents);

  llvm::IntrusiveRefCntPtr<RecordingDisk> earlier_;
  std::map<std::string, Fact> facts_;
  bool isRepeatable_ = true;
};

bool stillHold(std::span<const std::string_view> facts);

} // namespace lanewise::cache
