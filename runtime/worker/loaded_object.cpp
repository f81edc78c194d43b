#include "runtime/worker/loaded_object.hpp"

#include "jit/link/library_symbols.hpp"
#include "runtime/worker/last_words.hpp"
#include "runtime/worker/team.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <ranges>
#include <sys/mman.h>
#include <utility>

/// Tells libgcc's unwinder about code that no loaded library holds.
extern "C" void registerFrames(void *frames) asm("__register_frame");

namespace lanewise::sandbox {
namespace {

constexpr std::size_t pageBytes = 4096;
/// `jmp *OFFSET(%rip)`, and padding.
constexpr std::size_t stubBytes = 8;

[[noreturn]] void cannotLink(const std::string &cause) {
  giveUp(ErrorCode::LoadError, "cannot link the module: " + cause +
                                   "; check its inline assembly, sections and symbol attributes");
}

std::size_t alignUp(std::size_t value, std::size_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

template <typename T> void store(std::byte *place, std::int64_t value) {
  if (!std::in_range<T>(value))
    cannotLink("a symbol is out of a reference's range");
  const auto narrow = static_cast<T>(value);
  std::memcpy(place, &narrow, sizeof narrow);
}

std::int64_t addressOf(const void *pointer) { return reinterpret_cast<std::intptr_t>(pointer); }

} // namespace

template <typename T> std::span<const T> LoadedObject::contents(const Elf64_Shdr &section) const {
  return {reinterpret_cast<const T *>(file_.data() + section.sh_offset),
          section.sh_size / sizeof(T)};
}

const char *LoadedObject::nameOf(const Elf64_Sym &symbol) const {
  return symbolNames_ + symbol.st_name;
}

bool LoadedObject::holdsFrames(const Elf64_Shdr &section) const {
  return (section.sh_flags & SHF_ALLOC) &&
         std::string_view(sectionNames_ + section.sh_name) == ".eh_frame";
}

LoadedObject::LoadedObject(std::string_view object, std::span<const std::string_view> spared)
    : file_(object) {
  if (file_.size() < sizeof(Elf64_Ehdr) || !file_.starts_with(ELFMAG))
    cannotLink("it is not an ELF object");
  const auto &header = *reinterpret_cast<const Elf64_Ehdr *>(file_.data());
  if (header.e_shnum == 0)
    cannotLink("it has too many sections");
  sections_ = {reinterpret_cast<const Elf64_Shdr *>(file_.data() + header.e_shoff), header.e_shnum};
  sectionNames_ = contents<char>(sections_[header.e_shstrndx]).data();
  for (const Elf64_Shdr &section : sections_)
    if (section.sh_type == SHT_SYMTAB) {
      symbols_ = contents<Elf64_Sym>(section);
      symbolNames_ = contents<char>(sections_[section.sh_link]).data();
    }

  layOut();
  resolveSymbols(spared);
  for (const Elf64_Shdr &section : sections_)
    if (section.sh_type == SHT_RELA && (sections_[section.sh_info].sh_flags & SHF_ALLOC))
      for (const Elf64_Rela &relocation : contents<Elf64_Rela>(section))
        relocate(relocation, image_ + sectionOffsets_[section.sh_info]);
  if (mprotect(image_, codeEnd_, PROT_READ | PROT_EXEC) != 0 ||
      mprotect(image_ + codeEnd_, constantsEnd_ - codeEnd_, PROT_READ) != 0)
    giveUp(ErrorCode::SandboxError, "the sandbox cannot make memory executable; allow it, as by "
                                    "turning off systemd's MemoryDenyWriteExecute");
  for (std::size_t index = 0; index < sections_.size(); ++index)
    if (holdsFrames(sections_[index]))
      registerFrames(image_ + sectionOffsets_[index]);
}

void LoadedObject::layOut() {
  std::size_t size = 0;
  std::size_t strictest = pageBytes;
  const auto reserve = [&](std::size_t bytes, std::size_t alignment) {
    if (bytes >> 46 || alignment >> 46 || size >> 46)
      giveUp(ErrorCode::OutOfMemory);
    strictest = std::max(strictest, alignment);
    size = alignUp(size, std::max<std::size_t>(alignment, 1)) + bytes;
    return size - bytes;
  };
  sectionOffsets_.resize(sections_.size());
  const auto reserveSections = [&](std::uint64_t mask, std::uint64_t flags) {
    for (std::size_t index = 0; index < sections_.size(); ++index)
      if ((sections_[index].sh_flags & (mask | SHF_ALLOC)) == (flags | SHF_ALLOC))
        // The list of frames ends in a zero, which a linker adds.
        sectionOffsets_[index] =
            reserve(sections_[index].sh_size + (holdsFrames(sections_[index]) ? 4 : 0),
                    sections_[index].sh_addralign);
  };
  reserveSections(SHF_EXECINSTR, SHF_EXECINSTR);
  stubsOffset_ = reserve(symbols_.size() * stubBytes, stubBytes);
  codeEnd_ = reserve(0, pageBytes);
  tableOffset_ = reserve(symbols_.size() * sizeof(void *), sizeof(void *));
  reserveSections(SHF_EXECINSTR | SHF_WRITE, 0);
  constantsEnd_ = reserve(0, pageBytes);
  reserveSections(SHF_EXECINSTR | SHF_WRITE, SHF_WRITE);
  for (const Elf64_Sym &symbol : symbols_)
    commonOffsets_.push_back(
        symbol.st_shndx == SHN_COMMON ? reserve(symbol.st_size, symbol.st_value) : 0);

  void *start =
      mmap(nullptr, size + strictest, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    giveUp(ErrorCode::OutOfMemory);
  image_ =
      static_cast<std::byte *>(start) + (alignUp(addressOf(start), strictest) - addressOf(start));
  table_ = {reinterpret_cast<std::byte **>(image_ + tableOffset_), symbols_.size()};
  for (std::size_t index = 0; index < sections_.size(); ++index)
    if ((sections_[index].sh_flags & SHF_ALLOC) && sections_[index].sh_type != SHT_NOBITS)
      std::ranges::copy(contents<std::byte>(sections_[index]), image_ + sectionOffsets_[index]);
}

void LoadedObject::resolveSymbols(std::span<const std::string_view> spared) {
  std::vector<std::string> unknown;
  for (std::size_t index = 1; index < symbols_.size(); ++index) {
    const Elf64_Sym &symbol = symbols_[index];
    std::byte *&address = table_[index];
    if (ELF64_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC) {
      cannotLink(std::string(nameOf(symbol)) + " is an indirect function");
    } else if (symbol.st_shndx == SHN_COMMON) {
      address = image_ + commonOffsets_[index];
    } else if (symbol.st_shndx == SHN_ABS) {
      std::memcpy(static_cast<void *>(&address), &symbol.st_value, sizeof symbol.st_value);
    } else if (symbol.st_shndx != SHN_UNDEF) {
      address = image_ + sectionOffsets_.at(symbol.st_shndx) + symbol.st_value;
    } else if (const std::string name = nameOf(symbol); name == "_GLOBAL_OFFSET_TABLE_") {
      address = image_ + tableOffset_;
    } else {
      address = static_cast<std::byte *>(std::string_view(name) == "GOMP_parallel"
                                             ? reinterpret_cast<void *>(&runOnTeam)
                                             : jit::findLibrarySymbol(name));
      if (!address && ELF64_ST_BIND(symbol.st_info) != STB_WEAK &&
          !std::ranges::count(spared, name))
        unknown.push_back(name);
      std::byte *stub = image_ + stubsOffset_ + index * stubBytes;
      store<std::uint16_t>(stub, 0x25ff);
      store<std::int32_t>(stub + 2, addressOf(static_cast<void *>(&address)) - addressOf(stub + 6));
    }
  }
  if (!unknown.empty())
    giveUp(ErrorCode::LoadError, jit::describeUnknown(unknown) + "; define it in the source");
}

void LoadedObject::relocate(const Elf64_Rela &relocation, std::byte *section) const {
  const std::size_t index = ELF64_R_SYM(relocation.r_info);
  std::byte *place = section + relocation.r_offset;
  // The letters are those of the x86-64 psABI.
  const std::int64_t s = addressOf(table_[index]);
  const std::int64_t a = relocation.r_addend;
  const std::int64_t p = addressOf(place);
  const std::int64_t got = addressOf(image_ + tableOffset_);
  const std::int64_t g = index * sizeof(void *);
  const std::int64_t l = symbols_[index].st_shndx == SHN_UNDEF
                             ? addressOf(image_ + stubsOffset_ + index * stubBytes)
                             : s;
  switch (const auto type = ELF64_R_TYPE(relocation.r_info)) {
  case R_X86_64_NONE:
    break;
  case R_X86_64_64:
    store<std::int64_t>(place, s + a);
    break;
  case R_X86_64_PC32:
    store<std::int32_t>(place, s + a - p);
    break;
  case R_X86_64_PC64:
    store<std::int64_t>(place, s + a - p);
    break;
  case R_X86_64_PLT32:
    store<std::int32_t>(place, l + a - p);
    break;
  case R_X86_64_GOTPCREL:
  case R_X86_64_GOTPCRELX:
  case R_X86_64_REX_GOTPCRELX:
    store<std::int32_t>(place, g + got + a - p);
    break;
  case R_X86_64_GOTPC32:
    store<std::int32_t>(place, got + a - p);
    break;
  case R_X86_64_GOTPC64:
    store<std::int64_t>(place, got + a - p);
    break;
  case R_X86_64_GOTOFF64:
    store<std::int64_t>(place, s + a - got);
    break;
  case R_X86_64_GOT64:
    store<std::int64_t>(place, g + a);
    break;
  default:
    cannotLink("it has a relocation of the unsupported type " + std::to_string(type));
  }
}

void *LoadedObject::find(std::string_view name) const {
  // In IR, this byte says that the rest is not to be mangled.
  if (name.starts_with('\1'))
    name.remove_prefix(1);
  for (std::size_t index = 1; index < symbols_.size(); ++index)
    if (ELF64_ST_BIND(symbols_[index].st_info) != STB_LOCAL && nameOf(symbols_[index]) == name)
      return table_[index];
  cannotLink("it does not define " + std::string(name));
}

/// Those of the sections `prefix.PRIORITY` by rising priority, and then those of `prefix`.
std::vector<void (*)()> LoadedObject::functionsIn(std::string_view prefix) const {
  using Function = void (*)();
  std::multimap<unsigned long, std::span<Function>> byPriority;
  for (std::size_t index = 0; index < sections_.size(); ++index)
    if (const std::string_view name = sectionNames_ + sections_[index].sh_name;
        name.starts_with(prefix))
      byPriority.emplace(name == prefix ? 65535
                                        : std::strtoul(&name[prefix.size()] + 1, nullptr, 10),
                         std::span(reinterpret_cast<Function *>(image_ + sectionOffsets_[index]),
                                   sections_[index].sh_size / sizeof(Function)));
  std::vector<Function> functions;
  for (const auto &[priority, table] : byPriority)
    functions.insert(functions.end(), table.begin(), table.end());
  return functions;
}

void LoadedObject::runConstructors() const {
  for (const auto construct : functionsIn(".init_array"))
    construct();
}

void LoadedObject::runDestructors() const {
  const auto destructors = functionsIn(".fini_array");
  for (const auto destroy : std::views::reverse(destructors))
    destroy();
}

} // namespace lanewise::sandbox
