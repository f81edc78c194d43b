// Loads the position-independent objects that Lanewise makes.
//
// The library uses JITLink for this. A runner is forked for every call, and without LLVM in it the
// fork is cheaper, and a kernel has no compiler within reach. The loader runs inside the sandbox,
// so an object that is malformed can do only what a kernel can.
#pragma once

#include <cstddef>
#include <cstdint>
#include <elf.h>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise::sandbox {

/// The code stays mapped until the process ends. A failure gives up the job.
class LoadedObject {
public:
  /// The symbols in `spared` may be unknown.
  explicit LoadedObject(std::string_view object, std::span<const std::string_view> spared = {});

  [[nodiscard]] void *find(std::string_view name) const;
  void runConstructors() const;
  void runDestructors() const;

private:
  template <typename T> [[nodiscard]] std::span<const T> contents(const Elf64_Shdr &section) const;
  [[nodiscard]] const char *nameOf(const Elf64_Sym &symbol) const;
  [[nodiscard]] std::vector<void (*)()> functionsIn(std::string_view prefix) const;

  void layOut();
  void resolveSymbols(std::span<const std::string_view> spared);
  [[nodiscard]] bool holdsFrames(const Elf64_Shdr &section) const;
  void relocate(const Elf64_Rela &relocation, std::byte *section) const;

  /// A copy, for its alignment.
  std::string file_;
  std::span<const Elf64_Shdr> sections_;
  std::span<const Elf64_Sym> symbols_;
  const char *sectionNames_ = nullptr;
  const char *symbolNames_ = nullptr;

  /// Code, constants and variables, in that order. The first two are protected once they are ready.
  std::byte *image_ = nullptr;
  std::size_t codeEnd_ = 0;
  std::size_t constantsEnd_ = 0;
  /// Offsets in the image: of each section, of each common symbol, of a jump to each symbol, and of
  /// the global offset table, which has each symbol's address.
  std::vector<std::size_t> sectionOffsets_;
  std::vector<std::size_t> commonOffsets_;
  std::size_t stubsOffset_ = 0;
  std::size_t tableOffset_ = 0;
  std::span<std::byte *> table_;
};

} // namespace lanewise::sandbox
