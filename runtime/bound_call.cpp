#include "runtime/bound_call.hpp"

#include "jit/stopwatch.hpp"
#include "runtime/module_state.hpp"
#include "runtime/number.hpp"

#include <llvm/ADT/STLExtras.h>

#include <ffi.h>

namespace lanewise {
namespace {

ffi_type *ffiTypeOf(const Type &type) {
  if (type.indirection)
    return &ffi_type_pointer;
  switch (type.kind) {
  case Kind::Int8:
    return &ffi_type_sint8;
  case Kind::Bool:
  case Kind::UInt8:
    return &ffi_type_uint8;
  case Kind::Int16:
    return &ffi_type_sint16;
  case Kind::UInt16:
    return &ffi_type_uint16;
  case Kind::Int32:
    return &ffi_type_sint32;
  case Kind::UInt32:
    return &ffi_type_uint32;
  case Kind::Int64:
    return &ffi_type_sint64;
  case Kind::UInt64:
    return &ffi_type_uint64;
  case Kind::Float32:
    return &ffi_type_float;
  case Kind::Float64:
    return &ffi_type_double;
  default:
    return &ffi_type_void;
  }
}

} // namespace

BoundCall::BoundCall(Module module, std::string_view name, const Arguments &arguments,
                     const Allocator &allocate)
    : module_(std::move(module)), kernel_(&module_.state_->kernel(name)),
      entry_(module_.state_->entry(*kernel_)),
      values_(bindArguments(*kernel_, arguments, allocate)) {
  for (const auto [parameter, value] : llvm::zip_equal(signature().parameters, values_)) {
    std::uint64_t &word = words_.emplace_back();
    if (const auto *array = std::get_if<Array>(&value))
      word = reinterpret_cast<std::uintptr_t>(array->bytes().data());
    else // Binding has checked the range.
      std::ignore = storeNumber(value, parameter.type.kind, /*signless=*/false, &word);
  }
}

Arguments BoundCall::arguments() const {
  Arguments all;
  for (const auto [parameter, value] : llvm::zip_equal(signature().parameters, values_))
    all.emplace(parameter.name, value);
  return all;
}

CallResult BoundCall::invoke() const {
  std::vector<std::uint64_t> words = words_;
  std::vector<ffi_type *> types;
  std::vector<void *> addresses;
  CallResult call;
  for (const auto [parameter, value, word] :
       llvm::zip_equal(signature().parameters, values_, words)) {
    types.push_back(ffiTypeOf(parameter.type));
    addresses.push_back(&word);
    if (parameter.type.indirection && !parameter.type.readOnly)
      call.outputs.emplace(parameter.name, std::get<Array>(value));
  }

  const Type &resultType = signature().result;
  ffi_cif interface;
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, types.size(), ffiTypeOf(resultType),
                   types.data()) != FFI_OK)
    throw Error(ErrorCode::InternalError, "libffi cannot call " + signature().spelling);
  ffi_arg result = 0;
  const jit::Stopwatch watch;
  ffi_call(&interface, FFI_FN(entry_), &result, addresses.data());
  call.time = watch.elapsed();

  // IR's `i1` leaves the other bits of its byte undefined.
  if (resultType.kind == Kind::Bool)
    result &= 1;
  if (resultType.kind != Kind::Void)
    call.result = loadNumber(resultType.kind, &result);
  return call;
}

CallResult Module::call(std::string_view name, const Arguments &arguments) const {
  return BoundCall(*this, name, arguments).invoke();
}

} // namespace lanewise
