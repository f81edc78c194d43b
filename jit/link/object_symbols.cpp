#include "jit/link/object_symbols.hpp"

#include "jit/link/library_symbols.hpp"
#include "jit/link/thread_locals.hpp"

#include <llvm/Object/ObjectFile.h>

namespace lanewise::jit {
namespace {

using llvm::object::SymbolRef;

[[noreturn]] void trap() { __builtin_trap(); }

} // namespace

llvm::Expected<std::vector<std::string>> definedNames(llvm::MemoryBufferRef object) {
  auto file = llvm::object::ObjectFile::createObjectFile(object);
  if (!file)
    return file.takeError();
  if ((*file)->getArch() != llvm::Triple::x86_64)
    return llvm::createStringError(
        "it is for " + llvm::Triple::getArchTypeName((*file)->getArch()) + ", not for x86-64");
  std::vector<std::string> names;
  for (const SymbolRef &symbol : (*file)->symbols()) {
    std::uint32_t flags = 0;
    llvm::StringRef name;
    if (llvm::Error error =
            llvm::joinErrors(symbol.getFlags().moveInto(flags), symbol.getName().moveInto(name)))
      return error;
    if ((flags & SymbolRef::SF_Global) && !(flags & SymbolRef::SF_Undefined))
      names.push_back(name.str());
  }
  return names;
}

llvm::Expected<llvm::StringMap<std::uint64_t>>
findImports(llvm::MemoryBufferRef object,
            llvm::function_ref<std::uint64_t(llvm::StringRef)> granted,
            std::vector<std::string> &unknown) {
  auto file = llvm::object::ObjectFile::createELFObjectFile(object);
  if (!file)
    return file.takeError();
  llvm::StringMap<std::uint64_t> imports;
  for (const SymbolRef &symbol : (*file)->symbols()) {
    const std::uint32_t flags = llvm::cantFail(symbol.getFlags());
    const llvm::StringRef name = llvm::cantFail(symbol.getName());
    if (!(flags & SymbolRef::SF_Undefined) || name == "_GLOBAL_OFFSET_TABLE_")
      continue;
    std::uint64_t address = granted(name);
    if (!address) {
      llvm::Expected<void *> provided =
          name == threadLocalFinderName ? threadLocalFinder() : findLibrarySymbol(name.str());
      if (!provided)
        return provided.takeError();
      address = reinterpret_cast<std::uintptr_t>(*provided);
    }
    if (!address && !(flags & SymbolRef::SF_Weak)) {
      unknown.push_back(name.str());
      address = reinterpret_cast<std::uintptr_t>(&trap);
    }
    if (address)
      imports[name] = address;
  }
  return imports;
}

} // namespace lanewise::jit
