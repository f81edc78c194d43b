#include "runtime/trial/repeater.hpp"

#include "support/number.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace lanewise {
namespace {

std::string cName(const Type &type) {
  if (type.indirection)
    return "void *";
  if (isInteger(type.kind))
    return fmt::format("{}_t", nameOf(type.kind));
  if (isFloat(type.kind))
    return type.kind == Kind::Float32 ? "float" : "double";
  return type.kind == Kind::Bool ? "_Bool" : "void";
}

} // namespace

std::string repeaterSource(const Signature &signature) {
  std::vector<std::string> types;
  std::vector<std::string> values;
  for (const auto [position, parameter] : llvm::enumerate(signature.parameters)) {
    types.push_back(cName(parameter.type));
    values.push_back(fmt::format("*({} *)&words[{}]", types.back(), position));
  }
  if (types.empty())
    types.emplace_back("void");
  return fmt::format("#include <stdint.h>\n"
                     "void repeat(void *kernel, const uint64_t *words, uint64_t count) {{\n"
                     "  while (count--) (({} (*)({}))kernel)({});\n"
                     "}}\n",
                     cName(signature.result), fmt::join(types, ", "), fmt::join(values, ", "));
}

Options repeaterOptions() { return {{"language", "c"}, {"vectorizer", "none"}}; }

} // namespace lanewise
