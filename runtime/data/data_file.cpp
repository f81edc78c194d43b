#include "runtime/data/data_file.hpp"

#include "runtime/data/json_file.hpp"
#include "runtime/data/npy.hpp"
#include "runtime/data/sound.hpp"
#include "runtime/data/table.hpp"
#include "support/files.hpp"
#include "support/rejection.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <array>

namespace lanewise {
namespace {

using llvm::StringRef;
using namespace std::string_view_literals;

constexpr std::string_view convert = "save its numbers as a .npy or a .csv file";
constexpr std::string_view unpack = "unpack it first";

/// A format that is not read.
struct Foreign {
  std::string_view name;
  /// What such a file starts with, where `?` is any byte.
  std::string_view mark;
  std::string_view remedy = convert;
};

constexpr std::array foreignStarts{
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
};

constexpr auto soundStarts =
    std::to_array<std::string_view>({"RIFF????WAVE", "RIFX????WAVE", "RF64????WAVE", "FORM????AIF",
                                     "fLaC", "OggS", "ID3\3", "ID3\4"});

bool startsWithMark(std::string_view bytes, std::string_view mark) {
  return std::ranges::equal(bytes.substr(0, mark.size()), mark,
                            [](char byte, char wanted) { return wanted == '?' || byte == wanted; });
}

std::optional<DataFormat> formatByName(StringRef path) {
  return llvm::StringSwitch<std::optional<DataFormat>>(llvm::sys::path::extension(path).lower())
      .Case(".npy", DataFormat::Npy)
      .Cases({".bin", ".raw"}, DataFormat::Raw)
      .Case(".txt", DataFormat::Text)
      .Case(".csv", DataFormat::Csv)
      .Case(".tsv", DataFormat::Tsv)
      .Case(".json", DataFormat::Json)
      .Case(".wav", DataFormat::Sound)
      .Default(std::nullopt);
}

/// Where the path ends in `table.csv:price`, unless a file has that very name.
std::size_t endOfTableName(StringRef text) {
  const std::size_t start =
      std::min(text.find_insensitive(".csv:"), text.find_insensitive(".tsv:"));
  std::error_code ignored;
  return start == StringRef::npos || std::filesystem::exists(text.str(), ignored) ? text.size()
                                                                                  : start + 4;
}

} // namespace

std::optional<DataFile> DataFile::namedBy(std::string_view text) {
  StringRef path = text;
  DataFile file;
  file.isRaw_ = path.consume_front("raw:");
  if (!path.consume_front("@"))
    return std::nullopt;
  if (const std::size_t end = endOfTableName(path); !file.isRaw_ && end < path.size()) {
    file.column_ = path.substr(end + 1);
    path = path.take_front(end);
  }
  file.path_ = path;
  file.bytes_ = readFile(file.path_, maxArrayBytes);
  return file;
}

bool DataFile::isNpy() const {
  const StringRef name = path_;
  return !isRaw_ && !column_ &&
         (hasNpyMagic(bytes_) || name.ends_with_insensitive(".npy") ||
          name.ends_with_insensitive(".npz"));
}

DataFormat DataFile::formatFor(const Element &element) const {
  if (isNpy())
    return DataFormat::Npy;
  if (isRaw_ || (element.size() <= 1 && !column_))
    return DataFormat::Raw;
  const DataFormat named = formatByName(path_).value_or(DataFormat::Text);
  // Raw elements can start with a short mark by chance, and a table's first heading can be one.
  constexpr std::size_t unmistakable = 6;
  const auto startsWith = [&](std::string_view mark) {
    const bool isText = llvm::all_of(mark, llvm::isPrint) && named != DataFormat::Text;
    return startsWithMark(bytes_, mark) &&
           (mark.size() >= unmistakable || (named != DataFormat::Raw && !isText));
  };
  for (const Foreign &format : foreignStarts)
    if (startsWith(format.mark))
      rejectArguments(
          "'{0}' is {1}, which Lanewise does not read; {2}. If it is raw elements after "
          "all, write raw:@{0}",
          path_, format.name, format.remedy);
  if (!llvm::any_of(soundStarts, startsWith))
    return named;
  if (named == DataFormat::Raw || column_)
    rejectArguments("'{0}' is a sound file; end its name in .wav, or for its bytes write raw:@{0}",
                    path_);
  return DataFormat::Sound;
}

DataFormat formatToSave(std::string_view path) {
  // A name without an extension, such as that of a pipe, promises no format.
  const StringRef extension = llvm::sys::path::extension(path);
  const std::optional<DataFormat> format = extension.empty() ? DataFormat::Npy : formatByName(path);
  if (!format)
    rejectArguments("cannot save '{}', since Lanewise does not write {} files; end the name in "
                    ".npy, .csv, .tsv, .txt, .json or .wav, or in .raw or .bin for raw elements",
                    path, extension.str());
  return *format;
}

void checkSavable(std::string_view path, const Element &element) {
  if (formatToSave(path) == DataFormat::Sound)
    checkSoundElement(element, path);
}

void saveArray(std::string_view path, const Array &array, unsigned rate) {
  switch (formatToSave(path)) {
  case DataFormat::Npy:
    saveNpy(path, array);
    break;
  case DataFormat::Raw:
    writeFile(path, {{reinterpret_cast<const char *>(array.bytes().data()), array.bytes().size()}});
    break;
  case DataFormat::Text:
    writeFile(path, {formatTable(array, ' ', /*hasHeader=*/false)});
    break;
  case DataFormat::Csv:
    writeFile(path, {formatTable(array, ',', /*hasHeader=*/true)});
    break;
  case DataFormat::Tsv:
    writeFile(path, {formatTable(array, '\t', /*hasHeader=*/true)});
    break;
  case DataFormat::Json:
    writeFile(path, {formatJsonFile(array)});
    break;
  case DataFormat::Sound:
    writeFile(path, {formatSound(array, rate ? rate : usualSampleRate, path)});
    break;
  }
}

} // namespace lanewise
