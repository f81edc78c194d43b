#include "support/number.hpp"

#include "support/short_float.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace lanewise {
namespace {

using Complex = std::complex<double>;
using Magnitude = UInt128::Native;

/// Holds every 64-bit integer and every double exactly.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);

/// An integer of any kind.
struct Whole {
  bool isNegative;
  Magnitude magnitude;
};

template <typename T> T load(const void *address) {
  T number;
  std::memcpy(&number, address, sizeof number);
  return number;
}

Whole signAndMagnitude(Int128::Native number) {
  return {number < 0,
          number < 0 ? -static_cast<Magnitude>(number) : static_cast<Magnitude>(number)};
}

std::optional<Whole> integerIn(const Value &number) {
  if (const auto *held = std::get_if<std::int64_t>(&number))
    return signAndMagnitude(*held);
  if (const auto *held = std::get_if<std::uint64_t>(&number))
    return Whole{false, *held};
  if (const auto *held = std::get_if<Int128>(&number))
    return signAndMagnitude(held->native());
  if (const auto *held = std::get_if<UInt128>(&number))
    return Whole{false, held->native()};
  return std::nullopt;
}

/// Exact, or else with its last bit set, so that it rounds to any float as the integer would.
std::optional<Real> realOf(const Value &number) {
  if (const auto *held = std::get_if<double>(&number))
    return *held;
  if (const auto *held = std::get_if<Complex>(&number); held && held->imag() == 0)
    return held->real();
  const std::optional<Whole> whole = integerIn(number);
  if (!whole)
    return std::nullopt;
  const int excess = std::bit_width(static_cast<std::uint64_t>(whole->magnitude >> 64));
  const auto top = static_cast<std::uint64_t>(whole->magnitude >> excess);
  const bool isInexact = Magnitude{top} << excess != whole->magnitude;
  const Real magnitude = excess ? std::ldexp(static_cast<Real>(top | isInexact), excess) : top;
  return whole->isNegative ? -magnitude : magnitude;
}

std::optional<Whole> wholeOf(const Value &number) {
  if (const std::optional<Whole> whole = integerIn(number))
    return whole;
  const std::optional<Real> real = realOf(number);
  if (!real || *real != std::trunc(*real) || std::abs(*real) >= 0x1p128)
    return std::nullopt;
  return Whole{*real < 0, static_cast<Magnitude>(std::abs(*real))};
}

/// How far an integer reaches below zero, and above.
std::pair<Magnitude, Magnitude> integerRange(Kind kind, bool signless) {
  if (kind == Kind::Bool)
    return {0, 1};
  const Magnitude allOnes = ~Magnitude{0} >> (128 - 8 * sizeOf(kind));
  if (nameOf(kind).starts_with('u'))
    return {0, allOnes};
  return {allOnes / 2 + 1, signless ? allOnes : allOnes / 2};
}

bool storeInteger(const Value &number, Kind kind, bool signless, void *address) {
  const std::optional<Whole> whole = wholeOf(number);
  const auto [below, above] = integerRange(kind, signless);
  if (!whole || whole->magnitude > (whole->isNegative ? below : above))
    return false;
  const Magnitude bits = whole->isNegative ? -whole->magnitude : whole->magnitude;
  std::memcpy(address, &bits, sizeOf(kind));
  return true;
}

bool storeFloat(Real real, Kind kind, void *address) {
  const auto store = [&](auto bits, double rounded) {
    if (std::isinf(rounded) && !std::isinf(real))
      return false;
    std::memcpy(address, &bits, sizeof bits);
    return true;
  };
  if (isHalf(kind)) {
    const std::uint16_t bits = ShortFloat::of(kind).encode(real);
    return store(bits, ShortFloat::of(kind).decode(bits));
  }
  return kind == Kind::Float32 ? store(static_cast<float>(real), static_cast<float>(real))
                               : store(static_cast<double>(real), static_cast<double>(real));
}

/// The double with the fewest digits that rounds to the same half.
double shortestFor(double number, ShortFloat format) {
  constexpr int mostDigits = 5;
  // Above a power of two the halves are twice as far apart, and a decimal there may be further off.
  const double above = number * (1 + std::ldexp(1, -format.fractionBits - 3));
  for (int decimals = 0; decimals < mostDigits && std::isfinite(number); ++decimals)
    for (const double near : {number, above}) {
      const std::string text = fmt::format("{:.{}e}", near, decimals);
      double rounded = 0;
      std::from_chars(text.data(), text.data() + text.size(), rounded);
      if (format.encode(rounded) == format.encode(number))
        return rounded;
    }
  return number;
}

std::string formatFloat(double number, Kind kind) {
  if (kind == Kind::Float32)
    return fmt::format("{}", static_cast<float>(number));
  return fmt::format("{}", isHalf(kind) ? shortestFor(number, ShortFloat::of(kind)) : number);
}

std::string formatLargest(Kind kind) {
  if (isHalf(kind))
    return fmt::format("{:.5g}", ShortFloat::of(kind).decode(ShortFloat::of(kind).infinity() - 1));
  return formatFloat(kind == Kind::Float32 ? std::numeric_limits<float>::max()
                                           : std::numeric_limits<double>::max(),
                     kind);
}

} // namespace

Kind kindNamed(std::string_view name) {
  for (const Kind kind : numberKinds)
    if (nameOf(kind) == name)
      return kind;
  for (const Kind kind : {Kind::Void, Kind::Record})
    if (nameOf(kind) == name)
      return kind;
  return Kind::Other;
}

Value loadNumber(Kind kind, const void *address) {
  if (isHalf(kind))
    return ShortFloat::of(kind).decode(load<std::uint16_t>(address));
  if (isWide(kind))
    return kind == Kind::Int128 ? Value(load<Int128>(address)) : Value(load<UInt128>(address));
  if (isComplex(kind))
    return kind == Kind::Complex64 ? Complex(load<std::complex<float>>(address))
                                   : load<Complex>(address);
  return withTypeOf(kind, [&]<typename T>(T) -> Value {
    if constexpr (std::is_floating_point_v<T>)
      return double{load<T>(address)};
    else if constexpr (std::is_signed_v<T>)
      return std::int64_t{load<T>(address)};
    else
      return std::uint64_t{load<T>(address)};
  });
}

bool storeNumber(const Value &number, Kind kind, bool signless, void *address) {
  if (isInteger(kind) || kind == Kind::Bool)
    return storeInteger(number, kind, signless, address);
  const Kind part = partOf(kind);
  const auto *complex = isComplex(kind) ? std::get_if<Complex>(&number) : nullptr;
  const std::optional<Real> real = complex ? complex->real() : realOf(number);
  return isFloat(part) && real && storeFloat(*real, part, address) &&
         (part == kind || storeFloat(complex ? complex->imag() : 0, part,
                                     static_cast<std::byte *>(address) + sizeOf(part)));
}

std::string describeRange(Kind kind, bool signless) {
  if (isFloat(partOf(kind)))
    return fmt::format("a number {0}from -{1} to {1}", isComplex(kind) ? "with parts " : "",
                       formatLargest(partOf(kind)));
  const auto [below, above] = integerRange(kind, signless);
  return fmt::format("a whole number from {}{} to {}", below ? "-" : "", below, above);
}

std::string formatNumber(const Value &number, Kind kind) {
  if (const auto *real = std::get_if<double>(&number))
    return formatFloat(*real, kind);
  if (const auto *complex = std::get_if<Complex>(&number))
    return fmt::format("{}{}{}j", formatFloat(complex->real(), partOf(kind)),
                       std::signbit(complex->imag()) ? "" : "+",
                       formatFloat(complex->imag(), partOf(kind)));
  if (const auto *whole = std::get_if<std::int64_t>(&number))
    return fmt::to_string(*whole);
  if (const auto *whole = std::get_if<std::uint64_t>(&number))
    return fmt::to_string(*whole);
  const Whole wide = integerIn(number).value();
  return fmt::format("{}{}", wide.isNegative ? "-" : "", wide.magnitude);
}

Value elementAt(const Array &array, std::size_t index) {
  return loadNumber(array.kind(), array.bytes().data() + index * sizeOf(array.kind()));
}

Array scalarArray(const Value &number, Kind kind) {
  Array array = Array::zeros(kind, 1);
  std::ignore = storeNumber(number, kind, /*signless=*/false, writableBytes(array));
  return array;
}

std::byte *writableBytes(const Array &array) {
  return const_cast<std::byte *>(array.bytes().data());
}

std::optional<Value> parseWideInteger(std::string_view text) {
  const bool isNegative = text.starts_with('-');
  text.remove_prefix(isNegative);
  const bool isHex = text.starts_with("0x") || text.starts_with("0X");
  text.remove_prefix(isHex ? 2 : 0);
  const unsigned radix = isHex ? 16 : 10;
  Magnitude magnitude = 0;
  for (const char &character : text)
    if (unsigned digit = 0;
        std::from_chars(&character, &character + 1, digit, radix).ec != std::errc() ||
        __builtin_mul_overflow(magnitude, radix, &magnitude) ||
        __builtin_add_overflow(magnitude, digit, &magnitude))
      return std::nullopt;
  if (text.empty() || (isNegative && magnitude > Magnitude{1} << 127))
    return std::nullopt;
  return isNegative ? Value(Int128(static_cast<Int128::Native>(-magnitude)))
                    : Value(UInt128(magnitude));
}

} // namespace lanewise
