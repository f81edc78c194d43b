// The types of numbers, and of the elements of arrays.
#pragma once

#include <lanewise/export.h>

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace lanewise {

/// A 128-bit integer, laid out and passed as `__int128` is.
template <typename High> struct alignas(16) WideInteger {
  constexpr WideInteger() = default;
  constexpr WideInteger(High high, std::uint64_t low) : low(low), high(high) {}
#ifdef __SIZEOF_INT128__
  __extension__ using Native =
      std::conditional_t<std::is_signed_v<High>, __int128, unsigned __int128>;
  template <std::same_as<Native> T>
  constexpr WideInteger(T number) : WideInteger(High(number >> 64), std::uint64_t(number)) {}
  [[nodiscard]] constexpr Native native() const { return Native{high} << 64 | low; }
#endif
  bool operator==(const WideInteger &) const = default;

  std::uint64_t low = 0;
  High high = 0;
};
using Int128 = WideInteger<std::int64_t>;
using UInt128 = WideInteger<std::uint64_t>;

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
  /// `_Float16` and `__bf16`.
  Float16,
  BFloat16,
  Int128,
  UInt128,
  /// `float _Complex` and `double _Complex`, named by the bits of both parts.
  Complex64,
  Complex128,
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
#ifdef __SIZEOF_INT128__
  } else if constexpr (std::is_same_v<Bare, Int128::Native>) {
    return Kind::Int128;
  } else if constexpr (std::is_same_v<Bare, UInt128::Native>) {
    return Kind::UInt128;
#endif
#ifdef __FLT16_MAX__
  } else if constexpr (std::is_same_v<Bare, _Float16>) {
    return Kind::Float16;
#endif
#if defined(__BFLT16_MAX__) || (defined(__x86_64__) && defined(__clang__) && __clang_major__ >= 17)
  } else if constexpr (std::is_same_v<Bare, __bf16>) {
    return Kind::BFloat16;
#endif
  } else if constexpr (std::is_same_v<Bare, Int128> || std::is_same_v<Bare, UInt128>) {
    return std::is_same_v<Bare, Int128> ? Kind::Int128 : Kind::UInt128;
  } else if constexpr (std::is_same_v<Bare, std::complex<float>>) {
    return Kind::Complex64;
  } else if constexpr (std::is_same_v<Bare, std::complex<double>>) {
    return Kind::Complex128;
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

/// A stable name such as "float32" or "uint8".
LANEWISE_API std::string_view nameOf(Kind kind);
/// The size in bytes of a number of this kind; 0 for `Void`, `Record` and `Other`.
LANEWISE_API std::size_t sizeOf(Kind kind);

struct Record;

/// What an array holds: numbers of one kind, or structs of one layout.
struct Element {
  Element(Kind kind = Kind::Void) : kind(kind) {}
  Element(std::shared_ptr<const Record> record) : kind(Kind::Record), record(std::move(record)) {}

  /// In bytes; 0 if no array can hold it.
  [[nodiscard]] std::size_t size() const;

  Kind kind;
  /// Null for a number.
  std::shared_ptr<const Record> record;
};

struct Field {
  std::string name;
  /// In bytes from the start of its struct.
  std::size_t offset = 0;
  Element element;
  /// The lengths of an array, from the outermost in. Empty for a single element.
  std::vector<std::size_t> shape;
};

/// A plain struct: one of numbers, plain structs and fixed arrays of those.
struct Record {
  /// For messages, such as "struct point".
  std::string name;
  std::size_t size = 0;
  /// By offset. Without any, it stands for every struct of this size.
  std::vector<Field> fields;
};

inline std::size_t Element::size() const { return record ? record->size : sizeOf(kind); }

/// The element for a C++ type. Of a struct it knows only the size.
template <typename T> Element elementOf() {
  if constexpr (kindOf<T>() == Kind::Record)
    return std::make_shared<const Record>(Record{"record", sizeof(T), {}});
  else
    return kindOf<T>();
}

} // namespace lanewise
