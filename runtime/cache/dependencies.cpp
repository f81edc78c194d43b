// A fact is a path, a stamp and a digest. The digest says what is at the path. The stamp saves
// reading a file again: it has the time of its last change, which no program can set back.
#include "runtime/cache/dependencies.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <ctime>
#include <sys/stat.h>

namespace lanewise::cache {
namespace {

constexpr std::string_view absent = "absent";
constexpr std::string_view folder = "folder";
constexpr std::string_view unread = "unread";

struct Sighting {
  std::string_view kind = absent;
  bool isRegular = false;
  /// Empty if the file is so new that it could change again within one tick of its clock.
  std::string stamp;
};

Sighting look(const std::string &path) {
  constexpr std::time_t coarsestTick = 2;
  struct stat info{};
  if (stat(path.c_str(), &info) != 0)
    return {};
  Sighting sighting{S_ISDIR(info.st_mode) ? folder : unread, S_ISREG(info.st_mode), {}};
  if (sighting.isRegular &&
      std::max(info.st_ctime, info.st_mtime) + coarsestTick < std::time(nullptr))
    sighting.stamp = fmt::format("{} {} {} {}.{}", info.st_dev, info.st_ino, info.st_size,
                                 info.st_ctim.tv_sec, info.st_ctim.tv_nsec);
  return sighting;
}

/// Empty if the file is unreadable.
std::string digestOf(const std::string &path) {
  const auto file =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                  /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
  if (!file)
    return {};
  const auto [low, high] = llvm::xxh3_128bits(llvm::arrayRefFromStringRef((*file)->getBuffer()));
  return fmt::format("{:016x}{:016x}", high, low);
}

} // namespace

void RecordingDisk::note(const std::string &path, bool readsContents) {
  Fact &fact = facts_[path];
  if (!fact.digest.empty() && (fact.digest != unread || !readsContents))
    return;
  const Sighting sighting = look(path);
  fact = {sighting.stamp, std::string(sighting.kind)};
  if (readsContents && sighting.kind == unread) {
    fact.digest = sighting.isRegular ? digestOf(path) : "";
    isRepeatable_ &= !fact.digest.empty();
  }
}

llvm::ErrorOr<llvm::vfs::Status> RecordingDisk::status(const llvm::Twine &path) {
  note(path.str(), /*readsContents=*/false);
  return ProxyFileSystem::status(path);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
RecordingDisk::openFileForRead(const llvm::Twine &path) {
  note(path.str(), /*readsContents=*/true);
  return ProxyFileSystem::openFileForRead(path);
}

std::vector<std::string_view> RecordingDisk::facts() const {
  std::vector<std::string_view> texts;
  if (earlier_)
    texts = earlier_->facts();
  for (const auto &[path, fact] : facts_)
    texts.insert(texts.end(), {path, fact.stamp, fact.digest});
  return texts;
}

bool RecordingDisk::isCurrent() const { return isRepeatable_ && stillHold(facts()); }

bool stillHold(std::span<const std::string_view> facts) {
  for (; facts.size() >= 3; facts = facts.subspan(3)) {
    const std::string path(facts[0]);
    const Sighting now = look(path);
    const bool isUnchanged = now.kind == facts[2] ||
                             (!now.stamp.empty() && now.stamp == facts[1]) ||
                             (now.isRegular && digestOf(path) == facts[2]);
    if (!isUnchanged)
      return false;
  }
  return true;
}

} // namespace lanewise::cache
