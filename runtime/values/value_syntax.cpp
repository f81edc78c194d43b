#include "runtime/values/value_syntax.hpp"

#include "runtime/values/npy.hpp"
#include "runtime/values/number_text.hpp"
#include "support/number.hpp"
#include "support/number_syntax.hpp"
#include "support/rejection.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <cmath>
#include <cstring>
#include <optional>
#include <random>

namespace lanewise {
namespace {

using llvm::StringRef;

class ValueParser {
public:
  ValueParser(const Signature &signature, const Parameter &parameter, const Allocator &allocate)
      : parameter_(parameter), allocate_(allocate), kind_(parameter.type.kind),
        signless_(signature.inferred) {}

  Value parse(StringRef text) {
    if (!parameter_.type.indirection)
      return number(text, kind_);
    takeTypePrefix(text);
    if (const std::optional<DataFile> named = DataFile::namedBy(text))
      return file(*named);
    if (text.starts_with("raw:"))
      reject("'{}' names no file; write raw:@FILE, or with a type, float32:raw:@FILE",
             excerpt(text));
    text = text.trim();
    if (text.starts_with('"'))
      return string(text.drop_front());
    if (text.starts_with('['))
      return list(text.drop_front());
    const auto [generator, arguments] = text.split('(');
    if (arguments.ends_with(')') && llvm::is_contained({"zeros", "range", "rand"}, generator))
      return generate(generator, arguments.drop_back());
    reject("'{}' is not an array; write [1,2,3], zeros(N), range(N), rand(N), @data.npy or "
           "\"text\", in single quotes for the shell",
           excerpt(text));
  }

  [[nodiscard]] Array file(const DataFile &file) const {
    switch (file.formatFor(kind_)) {
    case DataFormat::Raw:
      return raw(file.bytes());
    case DataFormat::Text:
      return parseNumberText(file.bytes(), file.path(), {parameter_.name, kind_, signless_},
                             allocate_);
    case DataFormat::Npy:
      break;
    }
    return npy(file.bytes(), file.path());
  }

private:
  template <typename... Parts>
  [[noreturn]] void reject(fmt::format_string<Parts...> format, Parts &&...parts) const {
    rejectArguments("bad value for '{}': {}", parameter_.name,
                    fmt::format(format, std::forward<Parts>(parts)...));
  }

  void takeTypePrefix(StringRef &text) {
    for (const Kind kind : numberKinds)
      if (text.consume_front(fmt::format("{}:", nameOf(kind)))) {
        kind_ = kind;
        hasPrefix_ = true;
        signless_ = false;
      }
  }

  [[nodiscard]] Value number(StringRef text, Kind kind) const {
    text = text.trim();
    const std::optional<Value> parsed = parseNumber(text, kind);
    if (std::uint64_t bits = 0; parsed && storeNumber(*parsed, kind, signless_, &bits))
      return loadNumber(kind, &bits);
    if (!parsed && !isDecimal(text))
      reject("'{}' is not a number; write one such as {}", excerpt(text),
             isFloat(kind) ? "2, -0.5 or 1e6" : "1 or 0xff");
    reject("{} does not fit {}; give {}", excerpt(text), nameOf(kind),
           describeRange(kind, signless_));
  }

  [[nodiscard]] Kind elementKind() const {
    if (kind_ == Kind::Void)
      reject("the kernel does not say what its elements are; put a type before the value, as in "
             "{}=float32:[1,2,3]",
             parameter_.name);
    return kind_;
  }

  [[nodiscard]] Array fill(std::uint64_t size, llvm::function_ref<Value(std::size_t)> next) const {
    Array array = allocateWithinLimit(allocate_, parameter_.name, elementKind(), size);
    for (std::size_t index = 0; next && index < size; ++index)
      if (const Value element = next(index);
          !storeNumber(element, kind_, signless_, writableBytes(array) + index * sizeOf(kind_)))
        reject("element {} is {}, which does not fit {}; each must be {}", index,
               formatNumber(element, Kind::Float64), nameOf(kind_),
               describeRange(kind_, signless_));
    return array;
  }

  [[nodiscard]] Array list(StringRef text) const {
    if (!text.consume_back("]"))
      reject("the list does not end in ']'; close it, and quote it if it has spaces");
    if (text.contains('['))
      reject("lists do not nest; write a matrix as one list, row after row");
    llvm::SmallVector<StringRef> items;
    text.split(items, ',');
    if (items.back().trim().empty())
      items.pop_back();
    return fill(items.size(), [&](std::size_t index) { return number(items[index], kind_); });
  }

  [[nodiscard]] Array generate(StringRef generator, StringRef text) const {
    llvm::SmallVector<StringRef, 3> arguments;
    text.split(arguments, ',');
    const bool hasBounds = generator == "rand" && arguments.size() == 3;
    const std::optional<Value> count = parseNumber(arguments.front().trim(), Kind::UInt64);
    std::uint64_t size = 0;
    if ((arguments.size() != 1 && !hasBounds) || !count ||
        !storeNumber(*count, Kind::UInt64, false, &size))
      reject("{0} takes a number of elements; write, for example, {0}(1000){1}", generator.str(),
             generator == "rand" ? " or rand(1000,-1,1)" : "");
    if (generator == "zeros")
      return fill(size, nullptr);
    if (generator == "range")
      return fill(size, [](std::size_t index) { return Value(index); });
    const Kind kind = elementKind();
    const Value low = number(hasBounds ? arguments[1] : "0", kind);
    const StringRef defaultHigh = isInteger(kind) ? "99" : "1";
    const Value high = number(hasBounds ? arguments[2] : defaultHigh, kind);
    if (isFloat(kind))
      return random(size, std::get<double>(low), std::get<double>(high));
    if (const auto *whole = std::get_if<std::int64_t>(&low))
      return random(size, *whole, std::get<std::int64_t>(high));
    return random(size, std::get<std::uint64_t>(low), std::get<std::uint64_t>(high));
  }

  /// The seed is the parameter's name, so that a command repeats exactly and its arrays differ.
  template <typename T> [[nodiscard]] Array random(std::uint64_t size, T low, T high) const {
    constexpr bool isReal = std::is_floating_point_v<T>;
    if (!(low <= high) || (isReal && !std::isfinite(static_cast<double>(high) - low)))
      reject("rand cannot draw from {} to {}; give finite bounds, the lower first", low, high);
    std::mt19937_64 generator(llvm::xxh3_64bits(parameter_.name));
    std::conditional_t<isReal, std::uniform_real_distribution<>,
                       std::uniform_int_distribution<std::conditional_t<isReal, int, T>>>
        draw(low, high);
    return fill(size, [&](std::size_t) { return Value(draw(generator)); });
  }

  /// Reinterprets bytes as elements.
  [[nodiscard]] Array raw(StringRef bytes) const {
    const Kind kind = kind_ == Kind::Void ? Kind::UInt8 : kind_;
    if (bytes.size() % sizeOf(kind) != 0)
      reject("{} bytes are not a whole number of {} elements; check that the file holds that "
             "type and no header, or save it as a .npy file",
             bytes.size(), nameOf(kind));
    Array array = allocate_(kind, bytes.size() / sizeOf(kind));
    std::memcpy(writableBytes(array), bytes.data(), bytes.size());
    return array;
  }

  [[nodiscard]] char escape(StringRef &text) const {
    if (unsigned code = 0;
        text.size() > 2 && text.front() == 'x' && !text.substr(1, 2).getAsInteger(16, code)) {
      text = text.drop_front(3);
      return static_cast<char>(code);
    }
    const std::size_t known = text.empty() ? StringRef::npos : StringRef("0nrt\\\"").find(text[0]);
    if (known == StringRef::npos)
      reject(R"(the text has an unknown escape; use \n, \r, \t, \0, \\, \" or \xHH)");
    text = text.drop_front();
    return StringRef("\0\n\r\t\\\"", 6)[known];
  }

  [[nodiscard]] Array string(StringRef text) const {
    if (sizeOf(kind_) > 1 || kind_ == Kind::Bool)
      reject("text is bytes, and the elements are {}; write a list such as [1,2,3]", nameOf(kind_));
    if (!text.consume_back("\""))
      reject("the text does not end in '\"'; close it");
    std::string bytes;
    while (!text.empty()) {
      const char character = text.front();
      text = text.drop_front();
      bytes += character == '\\' ? escape(text) : character;
    }
    // Without an extent, a terminator is all that can tell the kernel where the text ends.
    if (parameter_.extent.empty())
      bytes += '\0';
    return raw(bytes);
  }

  [[nodiscard]] Array npy(std::string_view bytes, const std::string &path) const {
    Array array = parseNpy(bytes, path, allocate_);
    if (hasPrefix_ && array.kind() != kind_)
      return fill(array.size(), [&](std::size_t index) { return elementAt(array, index); })
          .withShape(array.shape());
    if (!signless_ && kind_ != Kind::Void && array.kind() != kind_)
      reject("'{0}' holds {1}, and the kernel takes {2}; save it as {2}, or convert it with "
             "{3}={2}:@{0}",
             path, nameOf(array.kind()), nameOf(kind_), parameter_.name);
    return array;
  }

  const Parameter &parameter_;
  const Allocator &allocate_;
  Kind kind_;
  bool signless_;
  bool hasPrefix_ = false;
};

} // namespace

Value parseValue(std::string_view text, const Signature &signature, std::string_view name,
                 const Allocator &allocate) {
  checkCallableByName(signature);
  return ValueParser(signature, findParameter(signature, name), allocate).parse(text);
}

Array parseFile(const DataFile &file, const Signature &signature, std::string_view name,
                const Allocator &allocate) {
  return ValueParser(signature, findParameter(signature, name), allocate).file(file);
}

} // namespace lanewise
