#include "jit/frontend/standard_headers.hpp"
#include "jit/frontend/builtin_headers.hpp"

#include <algorithm>
#include <clang/Basic/LangStandard.h>
#include <filesystem>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace lanewise::jit {
namespace {

constexpr llvm::StringLiteral cHeaders =
    "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal "
    "stdalign stdarg stdatomic stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string "
    "tgmath threads time uchar wchar wctype stdc-predef cpuid x86intrin nmmintrin";

/// Files, threads and regular expressions are left out: they are large, and not for kernels.
constexpr llvm::StringLiteral cppHeaders =
    "algorithm any array atomic bit bitset charconv chrono compare complex concepts deque "
    "exception forward_list functional initializer_list iomanip iosfwd iostream iterator limits "
    "list map memory new numbers numeric optional queue random ranges ratio set source_location "
    "span sstream stack stdexcept string string_view tuple type_traits typeindex typeinfo "
    "unordered_map unordered_set utility valarray variant vector version cassert cctype cerrno "
    "cfenv cfloat cinttypes climits cmath cstdarg cstddef cstdint cstdio cstdlib cstring ctime "
    "cwchar";

std::vector<std::filesystem::path> entriesOf(const std::filesystem::path &folder) {
  std::error_code absent;
  return {std::filesystem::directory_iterator(folder, absent), {}};
}

std::vector<std::string> findCppHeaders(const std::string &root, const std::string &processor) {
  const std::vector<std::filesystem::path> versions = entriesOf(root + "/c++");
  const auto numberOf = [](const std::filesystem::path &folder) {
    unsigned number = 0;
    llvm::StringRef(folder.native()).rsplit('/').second.split('.').first.getAsInteger(10, number);
    return number;
  };
  const auto newest = std::ranges::max_element(versions, {}, numberOf);
  if (newest == versions.end())
    return {};
  // Debian keeps a processor's own headers apart, and other systems among the rest.
  std::filesystem::path own =
      root + "/" + processor + "-linux-gnu/c++/" + newest->filename().native();
  for (const std::filesystem::path &entry : entriesOf(*newest))
    if (entry.filename().native().starts_with(processor))
      own = entry;
  return {*newest, own, *newest / "backward"};
}

/// The header that a line includes, or nothing. Conditions are not evaluated, so that a header is
/// there whichever macros a source defines.
llvm::StringRef includedBy(llvm::StringRef line) {
  line = line.ltrim();
  if (!line.consume_front("#") || !line.ltrim().starts_with("include"))
    return {};
  const auto isDelimiter = [](char each) { return each == '<' || each == '>' || each == '"'; };
  return line.drop_until(isDelimiter).substr(1).take_until(isDelimiter);
}

} // namespace

std::vector<const char *> systemHeaderFolders(Architecture architecture) {
  if (architecture == Architecture::AArch64)
    return {"/usr/aarch64-linux-gnu/include"};
  return {"/usr/include/x86_64-linux-gnu", "/usr/include"};
}

const std::vector<std::string> &cppHeaderFolders(Architecture architecture) {
  static const auto native = findCppHeaders("/usr/include", "x86_64");
  static const auto foreign = findCppHeaders("/usr/aarch64-linux-gnu/include", "aarch64");
  return architecture == Architecture::AArch64 ? foreign : native;
}

bool isStandardName(llvm::StringRef name) {
  const clang::LangStandard *standard = clang::LangStandard::getLangStandardForName(name);
  return standard && (standard->getLanguage() == clang::Language::C ||
                      standard->getLanguage() == clang::Language::CXX);
}

bool isStandardHeader(llvm::StringRef name) {
  if (!name.consume_back(".h"))
    return llvm::is_contained(llvm::split(cppHeaders, ' '), name);
  return llvm::is_contained(llvm::split(cHeaders, ' '), name) ||
         (name.ends_with("mmintrin") && llvm::all_of(name, llvm::isLower));
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> loadStandardHeaders() {
  std::vector<std::string> pending;
  for (const llvm::StringRef root : llvm::split(cHeaders, ' '))
    pending.push_back((root + ".h").str());
  for (const llvm::StringRef root : llvm::split(cppHeaders, ' '))
    pending.push_back(root.str());
  std::vector<std::string> folders{builtinHeaderFolder};
  for (const Architecture architecture : {Architecture::X86, Architecture::AArch64}) {
    llvm::append_range(folders, systemHeaderFolders(architecture));
    llvm::append_range(folders, cppHeaderFolders(architecture));
  }

  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  std::ignore = files->setCurrentWorkingDirectory("/");
  const auto disk = withBuiltinHeaders(llvm::vfs::getRealFileSystem());
  llvm::StringSet<> seen;
  while (!pending.empty()) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(name).second)
      continue;
    // Every folder's version is kept, for `#include_next`.
    for (const std::string &folder : folders) {
      const std::string path = (llvm::Twine(folder) + "/" + name).str();
      // A copy, where the default is a mapping that every fork would have to duplicate.
      auto file = disk->getBufferForFile(path, /*FileSize=*/-1, /*RequiresNullTerminator=*/true,
                                         /*IsVolatile=*/true);
      if (!file)
        continue;
      for (const llvm::StringRef line : llvm::split((*file)->getBuffer(), '\n'))
        if (const llvm::StringRef included = includedBy(line); !included.empty()) {
          // A name in quotes is looked for beside its includer first.
          if (line.contains('"') && llvm::StringRef(name).contains('/') && !included.contains(".."))
            pending.push_back((llvm::StringRef(name).rsplit('/').first + "/" + included).str());
          // The parallel mode is a megabyte that nothing here can run.
          if (!included.starts_with("parallel/"))
            pending.push_back(included.str());
        }
      if (folder != builtinHeaderFolder)
        files->addFile(path, /*ModificationTime=*/0, std::move(*file));
    }
  }
  return files;
}

} // namespace lanewise::jit
