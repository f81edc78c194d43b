#include "support/json.hpp"

#include "support/number.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace lanewise {
namespace {

std::string numberText(const Value &number) {
  const auto *real = std::get_if<double>(&number);
  if (std::holds_alternative<std::monostate>(number))
    return "null";
  if (real && std::isnan(*real))
    return R"("NaN")";
  if (real && std::isinf(*real))
    return *real > 0 ? R"("Infinity")" : R"("-Infinity")";
  // Readers take "-0" for an integer, and lose its sign.
  if (real && *real == 0 && std::signbit(*real))
    return "-0.0";
  return formatNumber(number, Kind::Float64);
}

void writeNumbers(std::string &text, const JsonNumbers &numbers, const SizeCheck &check) {
  const auto *array = std::get_if<Array>(&numbers.value);
  if (!array) {
    text += numberText(numbers.value);
    return;
  }
  const bool asWords = array->kind() == Kind::Bool && numbers.spellsBooleans;
  text += '[';
  for (std::size_t index = 0; index < array->size(); ++index) {
    text.append(index ? "," : "");
    if (asWords)
      text += array->bytes()[index] == std::byte{0} ? "false" : "true";
    else
      text += numberText(elementAt(*array, index));
    if (check && (index % 4096 == 0 || index + 1 == array->size()))
      check(text.size());
  }
  text += ']';
}

void write(std::string &text, const Json &json, const SizeCheck &check) {
  if (json.is_binary()) {
    writeNumbers(text, json.get_binary(), check);
  } else if (json.is_primitive()) {
    text += json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  } else {
    text += json.is_object() ? '{' : '[';
    for (auto child = json.begin(); child != json.end(); ++child) {
      text.append(child == json.begin() ? "" : ",");
      if (json.is_object()) {
        write(text, child.key(), check);
        text += ':';
      }
      write(text, *child, check);
    }
    text += json.is_object() ? '}' : ']';
  }
}

} // namespace

void JsonNumbers::append(const Value &number) {
  push_back(number.index());
  std::visit(
      [&]<typename T>(const T &held) {
        if constexpr (std::is_arithmetic_v<T>) {
          const auto bytes = std::bit_cast<std::array<std::uint8_t, bytesEach - 1>>(held);
          insert(end(), bytes.begin(), bytes.end());
        }
      },
      number);
}

Value JsonNumbers::element(std::size_t index) const {
  const std::uint8_t *bytes = &(*this)[index * bytesEach];
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes + 1, sizeof bits);
  for (const Value &number :
       {Value(bits), Value(std::bit_cast<double>(bits)), Value(std::bit_cast<std::int64_t>(bits))})
    if (number.index() == *bytes)
      return number;
  return {};
}

Json jsonOf(Value value, Booleans booleans) {
  JsonNumbers numbers;
  numbers.value = std::move(value);
  numbers.spellsBooleans = booleans == Booleans::AsWords;
  return Json::binary(std::move(numbers));
}

std::string writeJson(const Json &json, const SizeCheck &check) {
  std::string text;
  write(text, json, check);
  return text;
}

} // namespace lanewise
