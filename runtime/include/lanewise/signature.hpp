// What a kernel takes and returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace lanewise {

/// A type once its pointers are stripped. An enumeration counts as its underlying integer.
enum class Kind : std::uint8_t {
  Void,
  Bool,
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Float32,
  Float64,
  /// A struct or a union.
  Record,
  /// Anything else, such as `long double`, a vector or a function.
  Other,
};

/// The kind of a C++ type that is not a pointer.
template <typename T> constexpr Kind kindOf() {
  using Bare = std::remove_cv_t<T>;
  if constexpr (std::is_enum_v<Bare>) {
    return kindOf<std::underlying_type_t<Bare>>();
  } else if constexpr (std::is_void_v<Bare>) {
    return Kind::Void;
  } else if constexpr (std::is_same_v<Bare, bool>) {
    return Kind::Bool;
  } else if constexpr (std::is_integral_v<Bare>) {
    constexpr bool isSigned = std::is_signed_v<Bare>;
    switch (sizeof(Bare)) {
    case 1:
      return isSigned ? Kind::Int8 : Kind::UInt8;
    case 2:
      return isSigned ? Kind::Int16 : Kind::UInt16;
    case 4:
      return isSigned ? Kind::Int32 : Kind::UInt32;
    case 8:
      return isSigned ? Kind::Int64 : Kind::UInt64;
    default:
      return Kind::Other;
    }
  } else if constexpr (std::is_same_v<Bare, float>) {
    return Kind::Float32;
  } else if constexpr (std::is_same_v<Bare, double>) {
    return Kind::Float64;
  } else {
    return std::is_class_v<Bare> || std::is_union_v<Bare> ? Kind::Record : Kind::Other;
  }
}

struct Type {
  Kind kind = Kind::Void;
  /// 0 for a value, 1 for a pointer or an array of any rank, 2 for a pointer to pointers.
  unsigned indirection = 0;
  /// Whether this is a pointer to `const`.
  bool readOnly = false;
  /// The size of the value in bytes; for a pointer, of the pointer.
  std::size_t size = 0;
  /// As the source writes it, such as "const float *restrict".
  std::string spelling;
};

struct Parameter {
  /// A parameter without a name is called `arg0`, `arg1` and so on, by its position.
  std::string name;
  Type type;
  /// The stated number of elements, such as "rows * columns". Empty for a plain pointer.
  std::string extent;
};

struct Signature {
  std::string name;
  Type result;
  std::vector<Parameter> parameters;
  bool variadic = false;
  /// Whether the source is IR. Its integers have no sign and are reported as signed, and a
  /// pointer's kind is that of the loads and stores through it, or `Void` if those differ.
  bool inferred = false;
  /// The whole declaration, such as "float sum(size_t n, const float x[n])".
  std::string spelling;
};

} // namespace lanewise
