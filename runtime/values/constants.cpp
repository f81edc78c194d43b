#include "runtime/values/constants.hpp"

#include "runtime/values/element_syntax.hpp"
#include "runtime/values/shape.hpp"
#include "support/number.hpp"
#include "support/rejection.hpp"
#include "support/suggestion.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise {
namespace {

constexpr std::size_t maxElements = 4096;
constexpr std::size_t maxBytes = maxElements * sizeof(Slot);

std::string contextOf(const Signature &signature, const Parameter &parameter) {
  return fmt::format("const cannot bind '{}' of {}", parameter.name, signature.name);
}

[[noreturn]] void reject(const Signature &signature, const Parameter &parameter,
                         std::string_view problem) {
  rejectArguments("{}: {}", contextOf(signature, parameter), problem);
}

jit::Kernel::Constant read(const Signature &signature, std::size_t position, llvm::StringRef text) {
  const Parameter &parameter = signature.parameters[position];
  const Type &type = parameter.type;
  const std::size_t size = type.element().size();
  if (size == 0 || type.indirection > 1 || type.isSpan() || (type.indirection && !type.readOnly))
    reject(
        signature, parameter,
        fmt::format("it is {}; bind only numbers and const arrays of numbers or of plain structs",
                    type.spelling));
  text = text.trim();
  if (type.indirection && !(text.starts_with('[') && text.ends_with(']')))
    reject(signature, parameter, "it is an array; write its elements, as in [1,2,3]");
  if (text.count(',') >= (type.indirection ? maxElements : 1))
    reject(signature, parameter,
           type.indirection
               ? fmt::format("the limit is {} elements; pass it to each call", maxElements)
               : "it is one number; give just one");
  const std::optional<NestedItems> nested = nestedItemsOf(text);
  if (!nested)
    reject(signature, parameter, "its rows differ in shape; make them alike, or give one list");
  const auto &[items, shape] = *nested;
  if (!type.indirection && !shape.empty())
    reject(signature, parameter, "it is one number; give just one");
  if (items.empty())
    reject(signature, parameter, "it has no elements; give at least one");
  if (items.size() * size > maxBytes)
    reject(signature, parameter,
           fmt::format("the limit is {} KiB; pass it to each call", maxBytes >> 10));
  jit::Kernel::Constant constant{position, items.size(),
                                 std::vector<std::uint8_t>(items.size() * size), shape};
  const ElementSyntax syntax{contextOf(signature, parameter), signature.inferred};
  for (const auto [index, item] : llvm::enumerate(items))
    syntax.read(item, type.element(), reinterpret_cast<std::byte *>(&constant.bytes[index * size]));
  return constant;
}

/// A typed call checks nothing, so a wrong length or shape must be found here where it can be.
void checkLengths(const jit::Kernel &kernel) {
  std::vector<std::optional<std::int64_t>> sizes(kernel.extents.size());
  for (const jit::Kernel::Constant &constant : kernel.constants)
    if (std::int64_t size = 0; !kernel.signature.parameters[constant.position].type.indirection &&
                               storeNumber(valueOf(kernel, constant), Kind::Int64, false, &size))
      sizes[constant.position] = size;
  for (const jit::Kernel::Constant &constant : kernel.constants) {
    const jit::Extent &extent = kernel.extents[constant.position];
    const std::int64_t needed = extent.known() ? extent.evaluate(sizes).value_or(0) : 0;
    if (std::cmp_less(constant.count, needed))
      reject(
          kernel.signature, kernel.signature.parameters[constant.position],
          fmt::format("its extent is {}; give that many elements, not {}", needed, constant.count));
    const jit::Premises &premises = kernel.premises[constant.position];
    std::vector<std::optional<std::int64_t>> lengths(premises.dimensions.size());
    std::ranges::transform(premises.dimensions, lengths.begin(),
                           [&](const jit::Extent &each) { return each.evaluate(sizes); });
    if (!fitsDimensions(constant.shape, lengths))
      reject(kernel.signature, kernel.signature.parameters[constant.position],
             fmt::format("its dimensions are {}; give it that shape, not [{}]", premises.spelling,
                         fmt::join(constant.shape, ", ")));
  }
}

} // namespace

void bindConstants(std::span<jit::Kernel> kernels,
                   const std::map<std::string, std::string> &texts) {
  llvm::SetVector<llvm::StringRef> names;
  for (jit::Kernel &kernel : kernels) {
    for (const auto [position, parameter] : llvm::enumerate(kernel.signature.parameters)) {
      names.insert(parameter.name);
      if (const auto text = texts.find(parameter.name); text != texts.end())
        kernel.constants.push_back(read(kernel.signature, position, text->second));
    }
    checkLengths(kernel);
  }
  for (const auto &[name, text] : texts)
    if (!names.contains(name))
      rejectArguments(
          "const names '{}', which is no kernel's parameter; {}", name,
          names.empty() ? "leave it out"
                        : suggest(name, std::vector<std::string_view>(names.begin(), names.end())));
}

Value valueOf(const jit::Kernel &kernel, const jit::Kernel::Constant &constant) {
  const Type &type = kernel.signature.parameters[constant.position].type;
  if (!type.indirection)
    return loadNumber(type.kind, constant.bytes.data());
  return Array(type.element(), constant.bytes.data(), constant.count).withShape(constant.shape);
}

} // namespace lanewise
