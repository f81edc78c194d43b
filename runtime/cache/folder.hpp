// The cache on disk, which any number of processes share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace lanewise::cache {

/// Only `clear` throws: to a compile, a disk that fails is a cache that misses.
class Folder {
public:
  /// An empty path stands for `lanewise` in the user's XDG cache folder.
  explicit Folder(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path &path() const { return path_; }

  /// Empty if there is no such entry, or it is damaged.
  [[nodiscard]] std::string read(const std::string &key) const;
  /// Drops the entries that were used longest ago, to stay within `limit` bytes.
  void write(const std::string &key, std::string_view entry, std::uint64_t limit) const;

  struct Usage {
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;
  };
  [[nodiscard]] Usage usage() const;
  /// Removes the entries, and no other file.
  void clear() const;

private:
  std::filesystem::path path_;
};

} // namespace lanewise::cache
