// Numbers between `Value` and the bytes of a C type.
#pragma once

#include <lanewise/error.hpp>
#include <lanewise/value.hpp>

#include <array>
#include <string>

namespace lanewise {

inline constexpr std::array numberKinds = {Kind::Bool,   Kind::Int8,    Kind::UInt8,  Kind::Int16,
                                           Kind::UInt16, Kind::Int32,   Kind::UInt32, Kind::Int64,
                                           Kind::UInt64, Kind::Float32, Kind::Float64};

constexpr bool isInteger(Kind kind) { return kind >= Kind::Int8 && kind <= Kind::UInt64; }
constexpr bool isFloat(Kind kind) { return kind == Kind::Float32 || kind == Kind::Float64; }

/// Calls `visit` with a zero of the C++ type that holds a number of this kind.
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
    throw Error(ErrorCode::InternalError, std::string(nameOf(kind)) + " is not a kind of number");
  }
}

Value loadNumber(Kind kind, const void *address);

/// Stores `number` if it is in the kind's range, and whole where the kind is an integer. A
/// `signless` integer, as in IR, also takes the values of its unsigned twin.
[[nodiscard]] bool storeNumber(const Value &number, Kind kind, bool signless, void *address);

/// What `storeNumber` takes, such as "a whole number from 0 to 255".
std::string describeRange(Kind kind, bool signless);

/// The shortest text that reads back as the same number of this kind.
std::string formatNumber(const Value &number, Kind kind);

Value elementAt(const Array &array, std::size_t index);

/// The elements of an array that is not read-only.
std::byte *writableBytes(const Array &array);

/// Copies what another process wrote to an array of as many bytes. A `bool` becomes 0 or 1, since
/// any other byte would be undefined behaviour in the host.
void copyUntrusted(const Array &from, const Array &to);

} // namespace lanewise
