#include "jit/link/object_symbols.hpp"

#include "jit/link/library_symbols.hpp"
#include "jit/link/thread_locals.hpp"
#include "support/failure.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ObjectFile.h>

namespace lanewise::jit {
namespace {

using llvm::object::SymbolRef;

llvm::Error unknownSymbols(const std::vector<std::string> &names) {
  if (llvm::is_contained(names, "GOMP_parallel"))
    return fail(ErrorCode::LoadError, "there is no libomp.so.5 to run the threads; install LLVM's "
                                      "OpenMP runtime, set an executor, or set threads=1");
  const bool several = names.size() > 1;
  const char *remedy =
      llvm::is_contained(names, "__assert_fail")
          ? "define NDEBUG to turn assert off"
          : "define it in the source, or register it with the engine if the host has it";
  return fail(ErrorCode::LoadError,
              llvm::Twine(several ? "unknown symbols '" : "unknown symbol '") +
                  llvm::join(names, "', '") +
                  "': kernels see only libm and the C library's allocation, memory, string and "
                  "printing functions; " +
                  remedy);
}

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
            llvm::function_ref<std::uint64_t(llvm::StringRef)> granted) {
  auto file = llvm::object::ObjectFile::createELFObjectFile(object);
  if (!file)
    return file.takeError();
  llvm::StringMap<std::uint64_t> imports;
  std::vector<std::string> unknown;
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
    if (address)
      imports[name] = address;
    else if (!(flags & SymbolRef::SF_Weak))
      unknown.push_back(name.str());
  }
  if (!unknown.empty())
    return unknownSymbols(unknown);
  return imports;
}

} // namespace lanewise::jit
