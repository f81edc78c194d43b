#include "support/number_syntax.hpp"

#include "support/number.hpp"
#include "support/rejection.hpp"

#include <fmt/format.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

#include <charconv>
#include <cmath>

namespace lanewise {
namespace {

using llvm::StringRef;

/// Not for `long double`, for which libstdc++ 12 reads past the end of the text.
template <typename T> std::optional<T> parseReal(StringRef text) {
  T number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  return problem == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// APFloat takes time with the square of the number of digits.
constexpr std::size_t mostDigits = 1000;

/// `real` is the double nearest to `text`, and may be a tie between two halves when the text is
/// not.
double nearestHalf(StringRef text, double real, Kind kind) {
  if (text.size() > mostDigits || !std::isfinite(real))
    return real;
  llvm::APFloat half(kind == Kind::Float16 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::BFloat());
  const bool failed = llvm::errorToBool(
      half.convertFromString(text, llvm::APFloat::rmNearestTiesToEven).takeError());
  return failed || half.isInfinity() ? real : half.convertToDouble();
}

/// A decimal such as 1e30, if it is exactly an integer of 128 bits.
std::optional<Value> parseScaledInteger(StringRef text) {
  if (text.size() > mostDigits)
    return std::nullopt;
  llvm::APFloat real(llvm::APFloat::IEEEquad());
  llvm::APSInt whole(129, /*isUnsigned=*/false);
  bool isExact = false;
  if (llvm::expectedToOptional(real.convertFromString(text, llvm::APFloat::rmTowardZero)) !=
          llvm::APFloat::opOK ||
      real.convertToInteger(whole, llvm::APFloat::rmTowardZero, &isExact) != llvm::APFloat::opOK)
    return std::nullopt;
  return parseWideInteger(llvm::toString(whole, 10));
}

/// As Python, NumPy and MATLAB write them: 1+2j, (1-2j), 1 + 2i, 2j or 1.
std::optional<Value> parseComplex(StringRef text, Kind part) {
  if (text.starts_with('(') && text.ends_with(')'))
    text = text.drop_front().drop_back().trim();
  if (!text.consume_back_insensitive("j") && !text.consume_back_insensitive("i"))
    return parseNumber(text, part);
  std::size_t sign = text.find_last_of("+-");
  if (sign != StringRef::npos && text.take_front(sign).ends_with_insensitive("e"))
    sign = text.find_last_of("+-", sign);
  sign = sign == StringRef::npos ? 0 : sign;
  StringRef second = text.drop_front(sign);
  const bool isNegative = second.consume_front("-");
  if (!isNegative)
    second.consume_front("+");
  const auto read = [&](StringRef digits, double &number) {
    const std::optional<Value> parsed = parseNumber(digits.trim(), part);
    return parsed && storeNumber(*parsed, Kind::Float64, false, &number);
  };
  double real = 0;
  double imaginary = 0;
  if ((sign != 0 && !read(text.take_front(sign), real)) || !read(second, imaginary))
    return std::nullopt;
  return std::complex(real, isNegative ? -imaginary : imaginary);
}

struct Unit {
  StringRef suffix;
  double factor;
};

/// A number and perhaps a unit. NaN if it is neither.
double parseQuantity(StringRef text, std::initializer_list<Unit> units) {
  const StringRef digits =
      text.take_while([](char each) { return llvm::isDigit(each) || each == '.'; });
  double number = 0;
  if (!digits.getAsDouble(number))
    for (const auto &[suffix, factor] : units)
      if (text.substr(digits.size()).trim().equals_insensitive(suffix))
        return std::ceil(number * factor);
  return NAN;
}

} // namespace

std::optional<Value> parseNumber(StringRef text, Kind kind) {
  if (isComplex(kind))
    return parseComplex(text, partOf(kind));
  if (text == "true" || text == "false")
    return std::int64_t{text == "true"};
  if (!text.starts_with("+-"))
    text.consume_front("+");
  if (const auto single = parseReal<float>(text); single && kind == Kind::Float32)
    return double{*single};
  const std::optional<double> real = parseReal<double>(text);
  if (real && isFloat(kind))
    return isHalf(kind) ? nearestHalf(text, *real, kind) : *real;
  const unsigned radix = text.contains_insensitive("0x") ? 0 : 10;
  if (std::int64_t whole = 0; !text.getAsInteger(radix, whole))
    return whole;
  if (std::uint64_t whole = 0; !text.getAsInteger(radix, whole))
    return whole;
  if (std::optional<Value> wide = parseWideInteger(text))
    return wide;
  // Past 2^53 a double may be the neighbour of the integer that was written.
  if (real && std::abs(*real) < 0x1p53)
    return *real;
  return real && std::isfinite(*real) && isWide(kind) ? parseScaledInteger(text) : std::nullopt;
}

bool isDecimal(StringRef text) {
  double number = 0;
  return !text.empty() && std::from_chars(text.begin(), text.end(), number).ptr == text.end();
}

std::size_t parseBytes(std::string_view option, StringRef text) {
  StringRef plain = text;
  std::ignore = plain.consume_back_insensitive("iB") || plain.consume_back_insensitive("B");
  const double size = parseQuantity(plain, {{"", 1}, {"K", 0x1p10}, {"M", 0x1p20}, {"G", 0x1p30}});
  if (std::isnan(size) || size < 1 || size > 0x1p46)
    rejectOption(option, text, "give a size such as 4096, 64K, 256M or 2G");
  return static_cast<std::size_t>(size);
}

std::chrono::milliseconds parseSeconds(std::string_view option, StringRef text) {
  const double time = parseQuantity(text, {{"", 1e3}, {"s", 1e3}, {"ms", 1}});
  if (std::isnan(time) || time < 1 || time > 365 * 86'400e3)
    rejectOption(option, text, "give seconds, such as 10 or 0.25, up to a year");
  return std::chrono::milliseconds(static_cast<std::int64_t>(time));
}

} // namespace lanewise
