#include "runtime/trial/repeater.hpp"

#include "support/number.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace lanewise {
namespace {

std::string cName(const Type &type) {
  if (type.indirection)
    return type.isSpan() ? "Span" : "void *";
  switch (type.kind) {
  case Kind::Void:
    return "void";
  case Kind::Bool:
    return "bool";
  case Kind::Float16:
    return "_Float16";
  case Kind::BFloat16:
    return "__bf16";
  case Kind::Float32:
    return "float";
  case Kind::Float64:
    return "double";
  case Kind::Complex64:
    return "float _Complex";
  case Kind::Complex128:
    return "double _Complex";
  default:
    return fmt::format("{}{}_t", isWide(type.kind) ? "__" : "", nameOf(type.kind));
  }
}

} // namespace

std::string repeaterSource(const Signature &signature) {
  std::vector<std::string> types;
  std::vector<std::string> values;
  for (const auto [position, parameter] : llvm::enumerate(signature.parameters)) {
    types.push_back(cName(parameter.type));
    values.push_back(
        fmt::format("((const Unaligned<{}> *)slots[{}])->value", types.back(), position));
  }
  if (types.empty())
    types.emplace_back("void");
  // As C++, it lets a kernel's exception pass.
  return fmt::format(
      "#include <stdint.h>\n"
      "struct Span {{ void *start; uint64_t length; }};\n"
      "template <class T> struct __attribute__((packed)) Unaligned {{ T value; }};\n"
      "extern \"C\" void repeat(void *kernel, const void *start, uint64_t count) {{\n"
      "  auto slots = (const uint64_t (*)[2])start;\n"
      "  while (count--) (({} (*)({}))kernel)({});\n"
      "}}\n",
      cName(signature.result), fmt::join(types, ", "), fmt::join(values, ", "));
}

Options repeaterOptions() { return {{"language", "c++"}, {"vectorizer", "none"}}; }

} // namespace lanewise
