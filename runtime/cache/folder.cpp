// An entry is the file KEY.lwcache: a checksum of the key and the contents, and the contents.
// Readers take no lock. A writer locks the ledger, which holds at least the size of all entries,
// adds to it, writes the draft and renames that. So a writer that is killed leaves only a ledger
// that is too high, and a draft that the next one replaces.
#include "runtime/cache/folder.hpp"

#include "support/descriptor.hpp"

#include <lanewise/error.hpp>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>

namespace lanewise::cache {
namespace {

namespace fs = std::filesystem;

constexpr const char *extension = ".lwcache";
constexpr const char *ledgerName = "lwcache-ledger";
constexpr const char *draftName = "lwcache-draft";
constexpr std::size_t checksumBytes = 16;

std::string checksumOf(const std::string &key, llvm::StringRef contents) {
  llvm::BLAKE3 hash;
  hash.update(key);
  hash.update(contents);
  return llvm::toStringRef(hash.final<checksumBytes>()).str();
}

struct Entry {
  fs::file_time_type lastUse;
  std::uint64_t bytes;
  fs::path path;
};

std::vector<Entry> entriesIn(const fs::path &folder) {
  std::vector<Entry> entries;
  std::error_code problem;
  for (fs::directory_iterator file(folder, problem), end; file != end; file.increment(problem))
    if (std::error_code gone; file->path().extension() == extension) {
      Entry entry{file->last_write_time(gone), file->file_size(gone), file->path()};
      if (!gone)
        entries.push_back(std::move(entry));
    }
  return entries;
}

/// Returns the bytes that are left.
std::uint64_t trim(const fs::path &folder, std::uint64_t limit) {
  std::vector<Entry> entries = entriesIn(folder);
  std::ranges::sort(entries, std::greater(), &Entry::lastUse);
  std::uint64_t kept = 0;
  for (const Entry &entry : entries)
    if (std::error_code ignored; kept + entry.bytes <= limit || !fs::remove(entry.path, ignored))
      kept += entry.bytes;
  return kept;
}

/// Gives up soon, since the holder may be stopped.
bool lock(const Descriptor &file) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (flock(file.get(), LOCK_EX | LOCK_NB) == 0)
      return true;
    if (errno != EWOULDBLOCK)
      break;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

Descriptor create(const fs::path &path, int flags) {
  return Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags, 0600));
}

} // namespace

Folder::Folder(fs::path path) : path_(std::move(path)) {
  if (!path_.empty())
    return;
  if (const char *variable = std::getenv("XDG_CACHE_HOME"); variable && *variable == '/')
    path_ = fs::path(variable) / "lanewise";
  else if (llvm::SmallString<64> home; llvm::sys::path::home_directory(home) && !home.empty())
    path_ = fs::path(home.c_str()) / ".cache/lanewise";
}

std::string Folder::read(const std::string &key) const {
  const Descriptor file(
      open((path_ / (key + extension)).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat info{};
  // An entry is code, so one that another user could have written is not to be run.
  if (!file || fstat(file.get(), &info) != 0 || !S_ISREG(info.st_mode) ||
      (info.st_uid != geteuid() && info.st_uid != 0))
    return {};
  const auto buffer = llvm::MemoryBuffer::getOpenFile(
      file.get(), key, info.st_size, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  const llvm::StringRef bytes = buffer ? (*buffer)->getBuffer() : "";
  const llvm::StringRef contents = bytes.substr(checksumBytes);
  if (!bytes.starts_with(checksumOf(key, contents)))
    return {};
  futimens(file.get(), nullptr);
  return contents.str();
}

void Folder::write(const std::string &key, std::string_view entry, std::uint64_t limit) const {
  const std::string bytes = checksumOf(key, entry).append(entry);
  // A write past this limit would raise a signal in the host.
  rlimit fileSize{};
  getrlimit(RLIMIT_FSIZE, &fileSize);
  if (bytes.size() > std::min<std::uint64_t>(limit, fileSize.rlim_cur) || path_.empty() ||
      llvm::sys::fs::create_directories(path_.string(), true, llvm::sys::fs::owner_all))
    return;
  const Descriptor ledger = create(path_ / ledgerName, 0);
  if (!ledger || !lock(ledger))
    return;
  // A count of the folder makes room for many entries, so that it is rare.
  std::uint64_t total = 0;
  const std::uint64_t room = limit - bytes.size();
  if (pread(ledger.get(), &total, sizeof total, 0) != sizeof total || total > room)
    total = trim(path_, room - room / 8);
  total += bytes.size();
  const fs::path draft = path_ / draftName;
  const bool isWritten =
      pwrite(ledger.get(), &total, sizeof total, 0) == sizeof total &&
      std::cmp_equal(::write(create(draft, O_TRUNC).get(), bytes.data(), bytes.size()),
                     bytes.size()) &&
      rename(draft.c_str(), (path_ / (key + extension)).c_str()) == 0;
  if (!isWritten)
    unlink(draft.c_str());
  // Closing would not unlock it, if another thread has forked since.
  flock(ledger.get(), LOCK_UN);
}

Folder::Usage Folder::usage() const {
  Usage usage;
  for (const Entry &entry : entriesIn(path_))
    usage = {usage.entries + 1, usage.bytes + entry.bytes};
  return usage;
}

void Folder::clear() const {
  for (const Entry &entry : entriesIn(path_))
    if (std::error_code problem; !fs::remove(entry.path, problem) && problem)
      throw Error(ErrorCode::FileError,
                  fmt::format("cannot remove '{}': {}; check the permissions of its folder",
                              entry.path.string(), problem.message()));
}

} // namespace lanewise::cache
