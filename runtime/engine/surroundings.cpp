#include "runtime/engine/surroundings.hpp"

#include "jit/link/library_symbols.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <dlfcn.h>

namespace lanewise {
namespace {

/// A name is as for `-l`, unless it is that of a file.
std::string fileOf(llvm::StringRef name) {
  // These are a part of glibc, whose libc.so is a script for linkers.
  if (llvm::is_contained({"c", "pthread", "dl", "rt"}, name))
    return "libc.so.6";
  return name.consume_front(":") || name.contains('/') || name.contains(".so")
             ? name.str()
             : ("lib" + name + ".so").str();
}

std::shared_ptr<void> openLibrary(const std::string &name, std::span<const std::string> folders) {
  std::filesystem::path path = fileOf(name);
  for (const std::filesystem::path folder : folders)
    if (std::error_code absent; !path.has_parent_path() && exists(folder / path, absent))
      path = folder / path;
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    throw Error(ErrorCode::LoadError,
                fmt::format("cannot open the library '{}': {}; give the name or the path of a "
                            "shared library, or set library-folder",
                            name, dlerror()));
  return {library, dlclose};
}

} // namespace

bool isBuiltInLibrary(std::string_view name) {
  return llvm::is_contained({"m", "mvec", "stdc++", "gcc"}, name);
}

Surroundings::Surroundings(const jit::Settings &settings, std::span<const Module> imports,
                           std::shared_ptr<const void> executors)
    : imports(imports.begin(), imports.end()), executors(std::move(executors)) {
  for (const std::string &name : settings.libraries)
    if (!isBuiltInLibrary(name))
      libraries.push_back(openLibrary(name, settings.libraryPaths));
}

std::uint64_t Surroundings::addressOf(llvm::StringRef name, std::uint64_t registered) const {
  for (const Module &module : imports)
    if (void *address = module.symbol(name))
      return reinterpret_cast<std::uintptr_t>(address);
  // Through a library, malloc would be glibc's own even where the host has replaced it.
  if (registered || libraries.empty() || jit::findLibrarySymbol(name.str()))
    return registered;
  for (const std::shared_ptr<void> &library : libraries)
    if (void *address = dlsym(library.get(), name.str().c_str()))
      return reinterpret_cast<std::uintptr_t>(address);
  return 0;
}

} // namespace lanewise
