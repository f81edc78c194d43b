#include "runtime/values/callability.hpp"

#include "runtime/engine/native_call.hpp"
#include "support/element.hpp"
#include "support/rejection.hpp"

namespace lanewise {

void checkCConvention(const jit::Kernel &kernel) {
  if (!kernel.usesCConvention)
    throw Error(ErrorCode::WrongSignature,
                fmt::format("{} does not use C's calling convention; remove the one that it names, "
                            "or call it from a kernel that does",
                            kernel.signature.name));
}

void checkCallableByName(const Signature &signature) {
  const auto refuse = [&](std::string_view cause) {
    rejectArguments(
        "{} cannot be called by name, because {}; call it through a typed function of the "
        "library, or from a kernel that takes numbers and arrays of numbers or of plain structs",
        signature.name, cause);
  };
  const auto isHeld = [](const Type &type) {
    return type.kind == Kind::Void || type.element().size() != 0;
  };
  const auto describe = [](const Type &type) {
    if (!type.obstacle.empty())
      return fmt::format("{}, whose element is not a plain struct: {}", type.spelling,
                         type.obstacle);
    return type.spelling +
           (type.kind == Kind::Record && !type.indirection ? ", a struct by value" : "");
  };
  if (signature.variadic)
    refuse("it is variadic");
  if (signature.parameters.size() > maxParameters)
    refuse(fmt::format("it has more than the limit of {} parameters", maxParameters));
  if (const Type &result = signature.result; result.indirection || !isHeld(result))
    refuse("it returns " + (result.indirection ? result.spelling : describe(result)));
  for (const auto &[name, type, extent] : signature.parameters)
    if (type.indirection > 1 || !isHeld(type))
      refuse(fmt::format("'{}' is {}", name, describe(type)));
}

bool takesElements(const Type &type, const Element &given, bool inferred) {
  if (type.kind == Kind::Void || servesAs(given, type.element()))
    return true;
  // IR sees only the fields and parts that it uses. Once optimized, it moves any data as integers,
  // and gives them no sign.
  const Kind part = partOf(given.kind);
  return inferred && (given.record || type.kind == part ||
                      (isInteger(type.kind) &&
                       (sizeOf(type.kind) == given.size() || sizeOf(type.kind) == sizeOf(part))));
}

} // namespace lanewise
