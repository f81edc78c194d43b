// Numbers between `Value` and the bytes of a C type.
#pragma once

#include <lanewise/error.hpp>
#include <lanewise/value.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace lanewise {

inline constexpr std::array numberKinds = {
    Kind::Bool,     Kind::Int8,   Kind::UInt8,   Kind::Int16,     Kind::UInt16,    Kind::Int32,
    Kind::UInt32,   Kind::Int64,  Kind::UInt64,  Kind::Float32,   Kind::Float64,   Kind::Float16,
    Kind::BFloat16, Kind::Int128, Kind::UInt128, Kind::Complex64, Kind::Complex128};

constexpr bool isByte(Kind kind) { return kind == Kind::Int8 || kind == Kind::UInt8; }
constexpr bool isWide(Kind kind) { return kind == Kind::Int128 || kind == Kind::UInt128; }
constexpr bool isHalf(Kind kind) { return kind == Kind::Float16 || kind == Kind::BFloat16; }
constexpr bool isComplex(Kind kind) { return kind == Kind::Complex64 || kind == Kind::Complex128; }
constexpr bool isInteger(Kind kind) {
  return (kind >= Kind::Int8 && kind <= Kind::UInt64) || isWide(kind);
}
constexpr bool isFloat(Kind kind) {
  return kind == Kind::Float32 || kind == Kind::Float64 || isHalf(kind);
}

/// The kind of a complex number's two parts. Any other number is its own part.
constexpr Kind partOf(Kind kind) {
  if (!isComplex(kind))
    return kind;
  return kind == Kind::Complex64 ? Kind::Float32 : Kind::Float64;
}

/// The kind that `nameOf` gives this name, or else `Other`.
Kind kindNamed(std::string_view name);

/// Room for any number or pointer, whose bytes come first.
using Slot = std::array<std::uint64_t, 2>;

/// Calls `visit` with a zero of the standard arithmetic type that holds a number of this kind.
template <typename Visitor> decltype(auto) withTypeOf(Kind kind, Visitor &&visit) {
  switch (kind) {
  case Kind::Int8:
    return visit(std::int8_t{});
  case Kind::Bool:
  case Kind::UInt8:
    return visit(std::uint8_t{});
  case Kind::Int16:
    return visit(std::int16_t{});
  case Kind::UInt16:
    return visit(std::uint16_t{});
  case Kind::Int32:
    return visit(std::int32_t{});
  case Kind::UInt32:
    return visit(std::uint32_t{});
  case Kind::Int64:
    return visit(std::int64_t{});
  case Kind::UInt64:
    return visit(std::uint64_t{});
  case Kind::Float32:
    return visit(float{});
  case Kind::Float64:
    return visit(double{});
  default:
    throw Error(ErrorCode::InternalError,
                std::string(nameOf(kind)) + " has no standard arithmetic type");
  }
}

Value loadNumber(Kind kind, const void *address);

/// Stores `number` if it is in the kind's range, real where the kind is, and whole where it is an
/// integer. A `signless` integer, as in IR, also takes the values of its unsigned twin.
[[nodiscard]] bool storeNumber(const Value &number, Kind kind, bool signless, void *address);

/// What `storeNumber` takes, such as "a whole number from 0 to 255".
std::string describeRange(Kind kind, bool signless);

/// The shortest text that reads back as the same number of this kind.
std::string formatNumber(const Value &number, Kind kind);

Value elementAt(const Array &array, std::size_t index);

/// A number as an array of one element of `kind`, which it must fit.
Array scalarArray(const Value &number, Kind kind);

/// The elements of an array that is not read-only.
std::byte *writableBytes(const Array &array);

/// An integer of up to 128 bits: perhaps a minus, and then decimal digits, or `0x` and hex digits.
std::optional<Value> parseWideInteger(std::string_view text);

} // namespace lanewise
