#include "runtime/engine/native_call.hpp"

#include "support/stopwatch.hpp"

#include <ffi.h>
#include <stdexcept>

namespace lanewise {
namespace {

ffi_type *ffiTypeOf(Kind kind) {
  switch (kind) {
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

NativeCall::NativeCall(const Signature &signature, std::vector<std::uint64_t> words)
    : result(signature.result.kind), words(std::move(words)) {
  for (const Parameter &parameter : signature.parameters)
    kinds.push_back(parameter.type.indirection ? Kind::UInt64 : parameter.type.kind);
}

NativeCall::Outcome NativeCall::invoke(void *entry) const {
  std::vector<std::uint64_t> copies = words;
  std::vector<ffi_type *> types;
  std::vector<void *> addresses;
  for (std::size_t position = 0; position < kinds.size(); ++position) {
    types.push_back(ffiTypeOf(kinds[position]));
    addresses.push_back(&copies[position]);
  }
  ffi_cif interface;
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, types.size(), ffiTypeOf(result), types.data()) !=
      FFI_OK)
    throw std::logic_error("libffi cannot call the kernel");
  ffi_arg returned = 0;
  const Stopwatch watch;
  ffi_call(&interface, FFI_FN(entry), &returned, addresses.data());
  return {returned, watch.elapsed()};
}

} // namespace lanewise
