#include "cli/repl/workspace.hpp"

#include "cli/listings.hpp"
#include "jit/frontend/language.hpp"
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
  statics_.clear();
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
  return install("", programUnit(), fresh);
}

Unit Workspace::programUnit() const {
  const jit::Language chosen = jit::languageOf("", settingsOf(options_));
  const bool isCpp = chosen == jit::Language::Cpp || program_.includesCpp();
  return {program_.source(isCpp),
          {{"language", isCpp ? "c++" : "c"}, {"source-name", "the input"}},
          {}};
}

std::vector<std::string> Workspace::loadWhole(std::string source, const std::string &file) {
  Options options{{"source-name", file}};
  // A header may be of either language.
  if (jit::languageByName(file) != jit::Language::Auto)
    options.set("language", "auto");
  program_.forget(file);
  if (units_.contains(""))
    install("", programUnit(), {});
  return install(file, {std::move(source), options, {}}, {});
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
  statics_.clear();
  for (auto &[key, unit] : units_) {
    Unit fresh = key.empty() ? programUnit() : *unit;
    fresh.compiled = compile(fresh);
    unit = std::make_shared<Unit>(std::move(fresh));
  }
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
  if (const auto known = statics_.find(kernel); known != statics_.end())
    return *known->second;
  for (const auto &[key, unit] : units_) {
    if (kernel.empty() || (key.empty() && !program_.find(kernel)))
      continue;
    Unit alone{unit->source, overlay(unit->options, {{"kernel", kernel}}), {}};
    try {
      alone.compiled = compile(alone);
      return *(statics_[std::string(kernel)] = std::make_shared<Unit>(std::move(alone)));
    } catch (const Error &error) {
      if (error.code() != ErrorCode::UnknownFunction)
        throw;
    }
  }
  std::string problem =
      fmt::format("there is no kernel '{}'; {}", kernel, suggest(kernel, kernels()));
  if (owners_.empty())
    problem = "there is no kernel yet; type a C function, or :load a file";
  throw Error(ErrorCode::UnknownFunction, problem);
}

} // namespace lanewise::cli::repl
