// Which format a file of data is read or written in.
#pragma once

#include <lanewise/value.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lanewise {

enum class DataFormat : std::uint8_t { Npy, Raw, Text };

class DataFile {
public:
  /// Reads the file, if `text` is `@PATH` or `raw:@PATH`.
  static std::optional<DataFile> namedBy(std::string_view text);

  [[nodiscard]] const std::string &path() const { return path_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  /// Only such a file says what type its elements have.
  [[nodiscard]] bool isNpy() const;
  /// Throws if it is in a format that cannot be read as such elements.
  [[nodiscard]] DataFormat formatFor(const Element &element) const;

private:
  std::string path_;
  std::string bytes_;
  bool isRaw_ = false;
};

/// By the extension. Throws if it is not that of a format that can be written.
DataFormat formatToSave(std::string_view path);
void saveArray(std::string_view path, const Array &array);

} // namespace lanewise
