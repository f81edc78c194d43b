#include "runtime/values/data_file.hpp"

#include "runtime/values/npy.hpp"
#include "support/files.hpp"
#include "support/rejection.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <array>

namespace lanewise {
namespace {

using llvm::StringRef;
using namespace std::string_view_literals;

constexpr std::string_view convert =
    "save its numbers as a .npy file, or as a .txt file with white space between them";
constexpr std::string_view unpack = "unpack it first";
constexpr std::string_view recode = "save it as UTF-8";

/// A format that is not read.
struct Foreign {
  std::string_view name;
  /// What such a file starts with, where `?` is any byte; or else the end of its name.
  std::string_view mark;
  std::string_view remedy = convert;
};

constexpr std::array foreignStarts{
    Foreign{"a WAV file", "RIFF????WAVE"},
    Foreign{"a WAV file", "RIFX????WAVE"},
    Foreign{"a WAV file", "RF64????WAVE"},
    Foreign{"an AIFF file", "FORM????AIF"},
    Foreign{"a FLAC file", "fLaC"},
    Foreign{"an Ogg file", "OggS"},
    Foreign{"an MP3 file", "ID3\3"},
    Foreign{"an MP3 file", "ID3\4"},
    Foreign{"a PNG image", "\x89PNG\r\n\x1a\n"},
    Foreign{"a JPEG image", "\xff\xd8\xff"},
    Foreign{"a GIF image", "GIF8?a"},
    Foreign{"a TIFF image", "II*\0"sv},
    Foreign{"a TIFF image", "MM\0*"sv},
    Foreign{"an HDF5 file", "\x89HDF\r\n\x1a\n"},
    Foreign{"a MATLAB file", "MATLAB "},
    Foreign{"a FITS file", "SIMPLE  ="},
    Foreign{"a Parquet file", "PAR1"},
    Foreign{"an Arrow file", "ARROW1\0\0"sv},
    Foreign{"an SQLite database", "SQLite format"},
    Foreign{"a zip archive or a spreadsheet", "PK\3\4"},
    Foreign{"compressed with gzip", "\x1f\x8b\x08", unpack},
    Foreign{"compressed with bzip2", "BZh?1AY&SY", unpack},
    Foreign{"compressed with xz", "\3757zXZ\0"sv, unpack},
    Foreign{"compressed with Zstandard", "\x28\xb5\x2f\xfd", unpack},
    Foreign{"text in UTF-16", "\xff\xfe?\0"sv, recode},
    Foreign{"text in UTF-16", "\xfe\xff\0"sv, recode},
};

constexpr std::array foreignNames{Foreign{"a CSV table", ".csv"}, Foreign{"a TSV table", ".tsv"},
                                  Foreign{"JSON", ".json"}, Foreign{"a WAV file", ".wav"}};

[[noreturn]] void refuse(std::string_view path, const Foreign &format, std::string_view more = {}) {
  rejectArguments("'{}' is {}, which Lanewise does not read; {}{}", path, format.name,
                  format.remedy, more);
}

bool startsWithMark(std::string_view bytes, std::string_view mark) {
  return std::ranges::equal(bytes.substr(0, mark.size()), mark,
                            [](char byte, char wanted) { return wanted == '?' || byte == wanted; });
}

bool hasRawName(StringRef path) {
  return path.ends_with_insensitive(".bin") || path.ends_with_insensitive(".raw");
}

/// As in `table.csv:price`, unless a file has that very name.
bool namesColumn(StringRef path) {
  std::error_code ignored;
  return (path.contains_insensitive(".csv:") || path.contains_insensitive(".tsv:")) &&
         !std::filesystem::exists(path.str(), ignored);
}

} // namespace

std::optional<DataFile> DataFile::namedBy(std::string_view text) {
  StringRef path = text;
  DataFile file;
  file.isRaw_ = path.consume_front("raw:");
  if (!path.consume_front("@"))
    return std::nullopt;
  if (namesColumn(path))
    refuse(path, {"a column of a table", {}});
  file.path_ = path;
  file.bytes_ = readFile(file.path_, maxArrayBytes);
  return file;
}

bool DataFile::isNpy() const {
  const StringRef name = path_;
  return !isRaw_ && (hasNpyMagic(bytes_) || name.ends_with_insensitive(".npy") ||
                     name.ends_with_insensitive(".npz"));
}

DataFormat DataFile::formatFor(const Element &element) const {
  if (isNpy())
    return DataFormat::Npy;
  if (isRaw_ || element.size() <= 1)
    return DataFormat::Raw;
  // Raw elements can start with a short mark by chance.
  constexpr std::size_t unmistakable = 6;
  const bool isNamedRaw = hasRawName(path_);
  for (const Foreign &format : foreignStarts)
    if (startsWithMark(bytes_, format.mark) && (!isNamedRaw || format.mark.size() >= unmistakable))
      refuse(path_, format, fmt::format(". If it is raw elements after all, write raw:@{}", path_));
  for (const Foreign &format : foreignNames)
    if (StringRef(path_).ends_with_insensitive(format.mark))
      refuse(path_, format);
  return isNamedRaw ? DataFormat::Raw : DataFormat::Text;
}

DataFormat formatToSave(std::string_view path) {
  if (hasRawName(path))
    return DataFormat::Raw;
  // A name without an extension, such as that of a pipe, promises no format.
  const StringRef extension = llvm::sys::path::extension(path);
  if (!extension.empty() && !extension.equals_insensitive(".npy"))
    rejectArguments("cannot save '{}', since Lanewise does not write {} files; end the name in "
                    ".npy, or in .raw or .bin for raw elements, or get text from --json",
                    path, extension.str());
  return DataFormat::Npy;
}

void saveArray(std::string_view path, const Array &array) {
  if (formatToSave(path) == DataFormat::Npy)
    saveNpy(path, array);
  else
    writeFile(path, {{reinterpret_cast<const char *>(array.bytes().data()), array.bytes().size()}});
}

} // namespace lanewise
