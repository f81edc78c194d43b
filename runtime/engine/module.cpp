#include "runtime/engine/module_state.hpp"
#include "runtime/values/binding.hpp"
#include "support/number.hpp"

#include <fmt/format.h>

namespace lanewise {
namespace {

/// A C++ type of a typed look-up, in words.
std::string describe(const Type &type) {
  if (type.indirection == 0 && sizeOf(type.kind) == 0 && type.kind != Kind::Void)
    return fmt::format("a {} of {} bytes", type.kind == Kind::Record ? "struct" : "value",
                       type.size);
  return fmt::format("{}{}{}{}", type.readOnly && type.indirection == 1 ? "const " : "",
                     nameOf(type.kind), type.indirection ? " " : "",
                     std::string(type.indirection, '*'));
}

/// A host may have no name for a half, a wide integer or a complex number, and its `std::complex`
/// is also a struct.
bool standsFor(Kind host, Kind kernel) {
  return host == kernel || (host == Kind::Other && kernel > Kind::Other) ||
         (isComplex(host) && kernel == Kind::Record);
}

/// Whether a pointer of type `from` converts to `to` without a cast in C.
bool converts(const Type &from, const Type &to, bool areAlike) {
  const auto isUntyped = [](const Type &type) {
    return type.indirection == 1 && type.kind == Kind::Void;
  };
  return (to.readOnly || !from.readOnly) &&
         (isUntyped(from) || isUntyped(to) || (areAlike && from.indirection == to.indirection));
}

bool matches(const Type &actual, const Type &wanted, bool inferred, bool isResult) {
  const bool areAlike = standsFor(wanted.kind, actual.kind);
  if (actual.indirection && wanted.indirection)
    return inferred ||
           (isResult ? converts(actual, wanted, areAlike) : converts(wanted, actual, areAlike));
  if (actual.indirection || wanted.indirection || actual.size != wanted.size)
    return false;
  // In IR only `signext` and `zeroext` give an integer a sign.
  const bool signless = inferred && !actual.spelling.ends_with("ext");
  return areAlike || (signless && isInteger(actual.kind) && isInteger(wanted.kind));
}

/// How `wanted` differs from the kernel's signature; empty if it does not.
std::string difference(const Signature &actual, const Signature &wanted) {
  if (actual.variadic)
    return "it is variadic, so its address must come from symbol()";
  if (actual.parameters.size() != wanted.parameters.size())
    return fmt::format("it takes {} parameter{}, not {}", actual.parameters.size(),
                       actual.parameters.size() == 1 ? "" : "s", wanted.parameters.size());
  if (!matches(actual.result, wanted.result, actual.inferred, /*isResult=*/true))
    return fmt::format("it returns {}, not {}", actual.result.spelling, describe(wanted.result));
  for (const auto [has, wants] : llvm::zip_equal(actual.parameters, wanted.parameters))
    if (!matches(has.type, wants.type, actual.inferred, /*isResult=*/false))
      return fmt::format("its parameter '{}' is {}, not {}", has.name, has.type.spelling,
                         describe(wants.type));
  return {};
}

} // namespace

const jit::Kernel &Module::State::kernel(std::string_view name) const {
  return findKernel(kernels, name);
}

void *Module::State::entry(const jit::Kernel &kernel) const {
  checkCConvention(kernel);
  return code->find(kernel.symbol);
}

const Report &Module::report() const { return state_->report; }

const Signature &Module::signature(std::string_view name) const {
  return state_->kernel(name).signature;
}

void *Module::symbol(std::string_view name) const noexcept {
  if (void *address = state_->code->find(name))
    return address;
  for (const jit::Kernel &kernel : state_->kernels)
    if (kernel.signature.name == name)
      return state_->code->find(kernel.symbol);
  return nullptr;
}

void *Module::checkedSymbol(std::string_view name, const Signature &wanted) const {
  const jit::Kernel &kernel = state_->kernel(name);
  const Signature &actual = kernel.signature;
  if (const std::string problem = difference(actual, wanted); !problem.empty())
    throw Error(ErrorCode::WrongSignature,
                fmt::format("wrong type for {}: {}; match its declaration, {}", actual.name,
                            problem, actual.spelling));
  return state_->entry(kernel);
}

} // namespace lanewise
