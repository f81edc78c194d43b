#include "cli/repl/workspace.hpp"

#include "runtime/engine/overlay.hpp"
#include "support/suggestion.hpp"

#include <fmt/format.h>

namespace lanewise::cli::repl {

Workspace::Workspace(Backend backend, Options options)
    : backend_(std::move(backend)), options_(std::move(options)) {}

Compiled Workspace::compile(const Unit &unit, const Options &overrides) const {
  return backend_.compile(unit.source, overlay(overlay(options_, unit.options), overrides));
}

std::vector<std::string> Workspace::install(const std::string &key, Unit unit,
                                            const std::set<std::string> &fresh) {
  unit.compiled = compile(unit);
  std::set<std::string> defined;
  std::vector<std::string> added;
  for (const Signature &kernel : unit.compiled->report().kernels) {
    defined.insert(kernel.name);
    if (kernel.name == Program::placeholder ||
        (key.empty() && owners_.contains(kernel.name) && !fresh.contains(kernel.name)))
      continue;
    owners_[kernel.name] = key;
    current = added.emplace_back(kernel.name);
  }
  std::erase_if(owners_, [&](const auto &owner) {
    return owner.second == key && !defined.contains(owner.first);
  });
  units_[key] = std::make_shared<Unit>(std::move(unit));
  return added;
}

std::vector<std::string> Workspace::define(std::vector<Declaration> declarations,
                                           const std::string &file) {
  std::set<std::string> fresh;
  for (Declaration &declaration : declarations) {
    declaration.file = file;
    if (declaration.kind == Declaration::Kind::Function)
      fresh.insert(declaration.names.front());
  }
  if (!file.empty())
    program_.forget(file);
  program_.add(declarations);
  return install("", {program_.source(), {{"language", "c"}, {"source-name", "the input"}}, {}},
                 fresh);
}

std::vector<std::string> Workspace::loadIr(std::string source, const std::string &file) {
  return install(file, {std::move(source), {{"language", "ir"}, {"source-name", file}}, {}}, {});
}

void Workspace::set(std::string_view name, std::string_view value) {
  const std::span<const OptionInfo> table = Options::table();
  const auto option = std::ranges::find(table, name, &OptionInfo::name);
  const bool adds = option != table.end() && option->repeatable && !value.empty();
  Options options;
  for (const auto &[other, kept] : options_.settings())
    if (other != name || adds)
      options.set(other, kept);
  // Setting an unknown name is what makes its error.
  if (!value.empty() || option == table.end())
    options.set(name, value);
  options_ = options;
  for (auto &[key, unit] : units_)
    unit = std::make_shared<Unit>(unit->source, unit->options, compile(*unit));
}

std::vector<std::string_view> Workspace::kernels() const {
  std::vector<std::string_view> names;
  names.reserve(owners_.size());
  for (const auto &[name, owner] : owners_)
    names.emplace_back(name);
  return names;
}

const Unit &Workspace::unitOf(std::string_view kernel) const {
  if (const auto owner = owners_.find(kernel); owner != owners_.end())
    return *units_.at(owner->second);
  std::string problem =
      fmt::format("there is no kernel '{}'; {}", kernel, suggest(kernel, kernels()));
  if (const Declaration *known = program_.find(kernel);
      known && known->kind == Declaration::Kind::Function)
    problem =
        fmt::format("'{}' is static or inline, so only C can call it; define it without", kernel);
  else if (owners_.empty())
    problem = "there is no kernel yet; type a C function, or :load a file";
  throw Error(ErrorCode::UnknownFunction, problem);
}

} // namespace lanewise::cli::repl
