#include "runtime/constants.hpp"

#include "runtime/number.hpp"
#include "runtime/number_syntax.hpp"
#include "runtime/rejection.hpp"
#include "runtime/suggestion.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise {
namespace {

constexpr std::size_t maxElements = 4096;

[[noreturn]] void reject(const Signature &signature, const Parameter &parameter,
                         std::string_view problem) {
  rejectArguments("const cannot bind '{}' of {}: {}", parameter.name, signature.name, problem);
}

jit::Kernel::Constant read(const Signature &signature, std::size_t position, llvm::StringRef text) {
  const Parameter &parameter = signature.parameters[position];
  const Type &type = parameter.type;
  const std::size_t size = sizeOf(type.kind);
  if (size == 0 || type.indirection > 1 || (type.indirection && !type.readOnly))
    reject(signature, parameter,
           fmt::format("it is {}; bind only numbers and const arrays of numbers", type.spelling));
  text = text.trim();
  if (type.indirection && !(text.consume_front("[") && text.consume_back("]")))
    reject(signature, parameter, "it is an array; write its elements, as in [1,2,3]");
  if (text.count(',') >= (type.indirection ? maxElements : 1))
    reject(signature, parameter,
           type.indirection
               ? fmt::format("the limit is {} elements; pass it to each call", maxElements)
               : "it is one number; give just one");
  jit::Kernel::Constant constant{position, 0, {}};
  for (const llvm::StringRef item : llvm::split(text, ',')) {
    constant.bytes.resize(++constant.count * size);
    const std::optional<Value> number = parseNumber(item.trim(), type.kind);
    if (!number ||
        !storeNumber(*number, type.kind, signature.inferred, &*(constant.bytes.end() - size)))
      reject(signature, parameter,
             fmt::format("'{:.40}' does not fit; give {}", item.trim().str(),
                         describeRange(type.kind, signature.inferred)));
  }
  return constant;
}

/// A typed call checks nothing, so an array that is too short must be found here where it can be.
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
  return type.indirection ? Value(Array(type.kind, constant.bytes.data(), constant.count))
                          : loadNumber(type.kind, constant.bytes.data());
}

} // namespace lanewise
