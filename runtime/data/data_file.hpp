// Which format a file of data is read or written in.
#pragma once

#include <lanewise/value.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lanewise {

enum class DataFormat : std::uint8_t { Npy, Raw, Text, Csv, Tsv, Json, Sound };

class DataFile {
public:
  /// Reads the file, if `text` is `@PATH`, `@PATH:COLUMN` or `raw:@PATH`.
  static std::optional<DataFile> namedBy(std::string_view text);

  [[nodiscard]] const std::string &path() const { return path_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  [[nodiscard]] const std::optional<std::string> &column() const { return column_; }

  /// Only such a file says what type its elements have.
  [[nodiscard]] bool isNpy() const;
  /// Throws if it is in a format that cannot be read as such elements.
  [[nodiscard]] DataFormat formatFor(const Element &element) const;

private:
  std::string path_;
  std::optional<std::string> column_;
  std::string bytes_;
  bool isRaw_ = false;
};

/// By the extension. Throws if it is not that of a format that can be written.
DataFormat formatToSave(std::string_view path);
/// Throws if that format cannot hold such elements.
void checkSavable(std::string_view path, const Element &element);
/// `rate` is for sound, and 0 stands for the usual one.
void saveArray(std::string_view path, const Array &array, unsigned rate);

} // namespace lanewise
