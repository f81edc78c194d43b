#include "jit/frontend/standard_headers.hpp"
#include "jit/frontend/builtin_headers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace lanewise::jit {
namespace {

constexpr llvm::StringLiteral rootHeaders =
    "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal "
    "stdalign stdarg stdatomic stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string "
    "tgmath threads time uchar wchar wctype stdc-predef cpuid x86intrin nmmintrin";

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

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> loadStandardHeaders() {
  std::vector<std::string> pending;
  for (const llvm::StringRef root : llvm::split(rootHeaders, ' '))
    pending.push_back((root + ".h").str());
  std::vector<const char *> folders{builtinHeaderFolder};
  for (const Architecture architecture : {Architecture::X86, Architecture::AArch64})
    llvm::append_range(folders, systemHeaderFolders(architecture));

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
    for (const char *folder : folders) {
      const std::string path = (llvm::Twine(folder) + "/" + name).str();
      // A copy, where the default is a mapping that every fork would have to duplicate.
      auto file = disk->getBufferForFile(path, /*FileSize=*/-1, /*RequiresNullTerminator=*/true,
                                         /*IsVolatile=*/true);
      if (!file)
        continue;
      for (const llvm::StringRef line : llvm::split((*file)->getBuffer(), '\n'))
        if (const llvm::StringRef included = includedBy(line); !included.empty())
          pending.push_back(included.str());
      if (folder != builtinHeaderFolder)
        files->addFile(path, /*ModificationTime=*/0, std::move(*file));
    }
  }
  return files;
}

} // namespace lanewise::jit
