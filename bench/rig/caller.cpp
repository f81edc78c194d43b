#include "bench/rig/caller.hpp"

#include <fmt/format.h>

namespace lanewise::rig {
namespace {

std::string spell(const Type &type) {
  if (type.indirection > 0)
    return "void *";
  switch (type.kind) {
  case Kind::Void:
    return "void";
  case Kind::Bool:
    return "_Bool";
  case Kind::Float32:
    return "float";
  case Kind::Float64:
    return "double";
  default:
    return fmt::format("{}_t", nameOf(type.kind));
  }
}

} // namespace

std::string callerSource(const Signature &signature) {
  std::string loads;
  std::vector<std::string> types;
  std::vector<std::string> names;
  for (const Parameter &parameter : signature.parameters) {
    types.push_back(spell(parameter.type));
    names.push_back(fmt::format("a{}", types.size()));
    loads += fmt::format("{0} {1}; __builtin_memcpy(&{1}, slots + {2}, sizeof {1});\n",
                         types.back(), names.back(), types.size());
  }
  const std::string result = spell(signature.result);
  return fmt::format(R"(#include <stdint.h>
void loop(void *kernel, uint64_t *slots, int64_t calls) {{
  {}
  while (calls--)
    {}(({} (*)({}))kernel)({});
}})",
                     loads, result == "void" ? "" : fmt::format("*({} *)slots = ", result), result,
                     types.empty() ? "void" : fmt::format("{}", fmt::join(types, ", ")),
                     fmt::join(names, ", "));
}

Caller::Caller(const Engine &engine, const Signature &signature)
    : loop_(engine.compile(callerSource(signature), {{"vectorizer", "none"}, {"cpu", "x86-64"}})
                .function<void(void *, std::uint64_t *, std::int64_t)>()) {}

} // namespace lanewise::rig
