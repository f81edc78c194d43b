#include "support/json.hpp"

#include "support/element.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace lanewise {
namespace {

std::string numberText(const Value &number) {
  const auto *real = std::get_if<double>(&number);
  if (std::holds_alternative<std::monostate>(number))
    return "null";
  if (const auto *complex = std::get_if<std::complex<double>>(&number))
    return '[' + numberText(complex->real()) + ',' + numberText(complex->imag()) + ']';
  if (real && std::isnan(*real))
    return R"("NaN")";
  if (real && std::isinf(*real))
    return *real > 0 ? R"("Infinity")" : R"("-Infinity")";
  // Readers take "-0" for an integer, and lose its sign.
  if (real && *real == 0 && std::signbit(*real))
    return "-0.0";
  return formatNumber(number, Kind::Float64);
}

std::string primitiveText(const Json &json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

class ElementWriter {
public:
  ElementWriter(std::string &text, bool spellsBooleans, const SizeCheck &check)
      : text_(text), spellsBooleans_(spellsBooleans), check_(check) {}

  void write(const Element &element, std::span<const std::size_t> shape, const std::byte *bytes) {
    if (!shape.empty()) {
      const std::size_t stride = productOf(shape.subspan(1)) * element.size();
      text_ += '[';
      for (std::size_t index = 0; index < shape.front(); ++index) {
        text_.append(index ? "," : "");
        write(element, shape.subspan(1), bytes + index * stride);
      }
      text_ += ']';
    } else if (element.record) {
      writeRecord(*element.record, bytes);
    } else if (element.kind == Kind::Bool && spellsBooleans_) {
      text_ += *bytes == std::byte{0} ? "false" : "true";
    } else {
      text_ += numberText(loadNumber(element.kind, bytes));
    }
    if (constexpr std::size_t batch = 16384; check_ && text_.size() >= checked_ + batch)
      check_(checked_ = text_.size());
  }

private:
  void writeRecord(const Record &record, const std::byte *bytes) {
    if (record.fields.empty()) {
      write(Kind::UInt8, {&record.size, 1}, bytes);
      return;
    }
    for (const Field &field : record.fields) {
      std::string &key = keys_[&field];
      if (key.empty())
        key = primitiveText(field.name) + ':';
      text_.append(&field == record.fields.data() ? "{" : ",").append(key);
      write(field.element, field.shape, bytes + field.offset);
    }
    text_ += '}';
  }

  std::string &text_;
  bool spellsBooleans_;
  const SizeCheck &check_;
  std::size_t checked_ = 0;
  std::map<const Field *, std::string> keys_;
};

void writeNumbers(std::string &text, const JsonNumbers &numbers, const SizeCheck &check) {
  const auto *array = std::get_if<Array>(&numbers.value);
  if (!array) {
    text += numberText(numbers.value);
    return;
  }
  const std::array shape{array->size()};
  ElementWriter(text, numbers.spellsBooleans, check)
      .write(array->element(), shape, array->bytes().data());
  if (check)
    check(text.size());
}

void appendToken(JsonNumbers &numbers, std::uint8_t tag, auto payload) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, JsonNumbers::bytesEach - 1>>(payload);
  numbers.push_back(tag);
  numbers.insert(numbers.end(), bytes.begin(), bytes.end());
}

std::uint64_t payloadOf(const JsonNumbers &numbers, std::size_t token) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &numbers[token * JsonNumbers::bytesEach + 1], sizeof bits);
  return bits;
}

void write(std::string &text, const Json &json, const SizeCheck &check) {
  if (json.is_binary()) {
    writeNumbers(text, json.get_binary(), check);
  } else if (json.is_primitive()) {
    text += primitiveText(json);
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
  std::visit(
      [&]<typename T>(const T &held) {
        if constexpr (std::is_arithmetic_v<T>) {
          appendToken(*this, number.index(), held);
        } else if constexpr (isWide(kindOf<T>())) {
          appendToken(*this, number.index(), wide.size());
          wide.emplace_back(held.high, held.low);
        }
      },
      number);
}

void JsonNumbers::append(Mark mark, std::uint64_t key) {
  appendToken(*this, static_cast<std::uint8_t>(mark), key);
}

Value JsonNumbers::element(std::size_t token) const {
  const std::uint8_t tag = (*this)[token * bytesEach];
  const std::uint64_t bits = payloadOf(*this, token);
  for (const Value &number :
       {Value(bits), Value(std::bit_cast<double>(bits)), Value(std::bit_cast<std::int64_t>(bits))})
    if (number.index() == tag)
      return number;
  if (tag >= std::variant_size_v<Value>)
    return {};
  const UInt128 &held = wide[bits];
  return tag == Value(held).index() ? Value(held) : Value(Int128(held.high, held.low));
}

const std::string &JsonNumbers::keyAt(std::size_t token) const {
  return keys[payloadOf(*this, token)];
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
