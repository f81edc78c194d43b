#include "cli/repl/program.hpp"

#include "jit/frontend/standard_headers.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <map>

namespace lanewise::cli::repl {
namespace {

using Kind = Declaration::Kind;

/// What another declaration must have in order to replace this one.
std::vector<std::string> keysOf(const Declaration &declaration) {
  if (declaration.names.empty())
    return {declaration.text};
  return declaration.kind == Kind::Prototype ? std::vector{declaration.names.front() + "()"}
                                             : declaration.names;
}

/// Headers come first, with the macros that steer them, such as _GNU_SOURCE and NDEBUG.
bool isPreamble(const Declaration &declaration) {
  return declaration.kind == Kind::Include ||
         (declaration.kind == Kind::Macro &&
          (declaration.names.front().starts_with('_') || declaration.names.front() == "NDEBUG"));
}

void append(std::string &source, const Declaration &declaration) {
  const bool isTyped = declaration.file.empty();
  const std::string typedName = declaration.names.empty() ? "input" : declaration.names.back();
  llvm::raw_string_ostream out(source);
  out << "#line " << (isTyped ? 1 : declaration.line) << " \"";
  out.write_escaped(isTyped ? typedName : declaration.file) << "\"\n" << declaration.text << '\n';
}

} // namespace

void Program::add(const std::vector<Declaration> &declarations) {
  std::set<std::string> keys;
  for (const Declaration &declaration : declarations)
    for (const std::string &key : keysOf(declaration))
      keys.insert(key);
  std::erase_if(declarations_, [&](const Declaration &old) {
    return llvm::any_of(keysOf(old), [&](const std::string &key) { return keys.contains(key); });
  });
  llvm::append_range(declarations_, declarations);
}

void Program::forget(std::string_view file) {
  std::erase_if(declarations_, [&](const Declaration &old) { return old.file == file; });
}

const Declaration *Program::find(std::string_view name) const {
  const auto found = llvm::find_if(declarations_, [&](const Declaration &declaration) {
    return declaration.kind != Kind::Prototype && llvm::is_contained(declaration.names, name);
  });
  return found == declarations_.end() ? nullptr : &*found;
}

bool Program::includesCpp() const {
  return llvm::any_of(declarations_, [](const Declaration &declaration) {
    const llvm::StringRef name = llvm::StringRef(headerOf(declaration)).trim("<>");
    return !name.ends_with(".h") && jit::isStandardHeader(name);
  });
}

std::string Program::source(bool isCpp) const {
  // The first to declare a name, which is a function's prototype if it has one.
  std::map<std::string_view, const Declaration *> providers;
  for (const Declaration &declaration : declarations_)
    for (const llvm::StringRef name : declaration.names) {
      if (const Declaration *&provider = providers[name];
          !provider || declaration.kind == Kind::Prototype)
        provider = &declaration;
      // C++ names a struct without its keyword.
      if (name.contains(' ') && isCpp)
        providers.try_emplace(name.split(' ').second, &declaration);
    }

  std::string source;
  std::set<const Declaration *> seen;
  for (const Declaration &declaration : declarations_)
    if (isPreamble(declaration) && seen.insert(&declaration).second)
      append(source, declaration);
  source += fmt::format("#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"
                        "void {}(void) {{}}\n",
                        placeholder);
  // Each is on the stack twice: to be opened, and then to be written.
  std::vector<std::pair<const Declaration *, bool>> stack;
  for (const Declaration &declaration : llvm::reverse(declarations_))
    stack.emplace_back(&declaration, false);
  while (!stack.empty()) {
    const auto [declaration, isOpened] = stack.back();
    stack.pop_back();
    if (isOpened)
      append(source, *declaration);
    if (isOpened || !seen.insert(declaration).second)
      continue;
    stack.emplace_back(declaration, true);
    for (const std::string &name : declaration->mentions)
      // Only code needs a function: elsewhere its name is some parameter's or field's.
      if (const auto found = providers.find(name);
          found != providers.end() && declaration->kind != Kind::Macro &&
          (found->second->kind != Kind::Function || declaration->kind != Kind::Prototype))
        stack.emplace_back(found->second, false);
  }
  return source;
}

} // namespace lanewise::cli::repl
