#include "support/files.hpp"

#include <lanewise/error.hpp>

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <cstdio>
#include <memory>

namespace lanewise {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannotRead(const fs::path &path) {
  throw Error(ErrorCode::FileError,
              fmt::format("cannot read '{}': {}; check the path and its permissions", path.string(),
                          std::generic_category().message(errno)));
}

std::error_code writeParts(llvm::raw_fd_ostream &out,
                           std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts)
    out << part;
  out.flush();
  const std::error_code problem = out.error();
  out.clear_error();
  return problem;
}

std::error_code writeInPlace(const fs::path &path, std::initializer_list<std::string_view> parts) {
  std::error_code problem;
  llvm::raw_fd_ostream out(path.string(), problem);
  return problem ? problem : writeParts(out, parts);
}

std::error_code writeAndRename(const fs::path &link,
                               std::initializer_list<std::string_view> parts) {
  std::error_code problem;
  const fs::path path = fs::weakly_canonical(link, problem);
  if (problem)
    return problem;
  llvm::SmallString<16> suffix;
  llvm::sys::fs::createUniquePath(".%%%%%%%%", suffix, /*MakeAbsolute=*/false);
  const fs::path draft = path.parent_path() / (".lanewise" + suffix).str();
  problem = writeInPlace(draft, parts);
  std::error_code ignored;
  if (const fs::file_status old = fs::status(path, ignored); fs::exists(old))
    fs::permissions(draft, old.permissions(), ignored);
  if (!problem)
    fs::rename(draft, path, problem);
  if (problem)
    fs::remove(draft, ignored);
  return problem;
}

} // namespace

std::string readFile(const fs::path &path, std::size_t limit) {
  const auto tooLarge = [&] {
    return Error(ErrorCode::TooLarge,
                 fmt::format("'{}' is larger than the limit of {} MiB; give a smaller file",
                             path.string(), limit >> 20));
  };
  if (path == "-" && std::feof(stdin))
    throw Error(ErrorCode::FileError,
                "standard input has been read already; give '-' once, and use files for the rest");
  const auto close = [](std::FILE *file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
  if (!file)
    cannotRead(path);

  std::string bytes;
  std::error_code sizeUnknown;
  if (const std::uintmax_t size = fs::file_size(path, sizeUnknown); !sizeUnknown) {
    if (size > limit)
      throw tooLarge();
    bytes.reserve(size);
  }
  std::array<char, 1 << 14> chunk;
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    if (count > limit - bytes.size())
      throw tooLarge();
    bytes.append(chunk.data(), count);
  }
  if (std::ferror(file.get()))
    cannotRead(path);
  return bytes;
}

void writeFile(const fs::path &path, std::initializer_list<std::string_view> parts) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  const bool isStream = path == "-" || (fs::exists(status) && !fs::is_regular_file(status));
  if (const std::error_code problem =
          isStream ? writeInPlace(path, parts) : writeAndRename(path, parts))
    throw Error(ErrorCode::FileError,
                fmt::format("cannot write '{}': {}; check its folder, permissions and free space",
                            path.string(), problem.message()));
}

} // namespace lanewise
