#include "runtime/values/element_syntax.hpp"

#include "support/element.hpp"
#include "support/number_syntax.hpp"
#include "support/rejection.hpp"

#include <llvm/Support/JSON.h>

#include <algorithm>
#include <bitset>

namespace lanewise {
namespace {

using llvm::StringRef;

std::string_view examplesOf(Kind kind) {
  if (isComplex(kind))
    return "2, 0.5j or 1-2j";
  return isFloat(kind) ? "2, -0.5 or 1e6" : "1 or 0xff";
}

bool consumeBrackets(StringRef &text, char open, char close) {
  const bool isWithin = text.starts_with(open) && text.ends_with(close);
  text = isWithin ? text.drop_front().drop_back() : text;
  return isWithin;
}

char takeEscape(StringRef &text, const std::string &context) {
  if (unsigned code = 0;
      text.size() > 2 && text.front() == 'x' && !text.substr(1, 2).getAsInteger(16, code)) {
    text = text.drop_front(3);
    return static_cast<char>(code);
  }
  const std::size_t known = text.empty() ? StringRef::npos : StringRef("0nrt\\\"").find(text[0]);
  if (known == StringRef::npos)
    rejectArguments(R"({}: the text has an unknown escape; use \n, \r, \t, \0, \\, \" or \xHH)",
                    context);
  text = text.drop_front();
  return StringRef("\0\n\r\t\\\"", 6)[known];
}

/// Reads one element. Its recursion follows the type, and so is within the limits on structs.
class Reader {
public:
  Reader(const ElementSyntax &syntax, const Element &whole, std::byte *place)
      : syntax_(syntax), whole_(whole), place_(place) {}

  void read(StringRef text, const Element &element, std::size_t offset) const {
    if (element.record)
      readRecord(text.trim(), *element.record, offset);
    else
      readNumber(text.trim(), element.kind, offset);
  }

private:
  template <typename... Parts>
  [[noreturn]] void reject(fmt::format_string<Parts...> format, Parts &&...parts) const {
    rejectArguments("{}: {}", syntax_.context, fmt::format(format, std::forward<Parts>(parts)...));
  }

  void readNumber(StringRef text, Kind kind, std::size_t offset) const {
    const std::optional<Value> parsed = parseNumber(text, kind);
    if (parsed && storeNumber(*parsed, kind, syntax_.signless, place_ + offset))
      return;
    std::string field = whole_.record ? " at " + pathTo(whole_, offset) : "";
    if (whole_.record && isComplex(kind))
      field.erase(field.rfind('.'));
    if (!parsed && !isDecimal(text))
      reject("'{}'{} is not a {}number; write one such as {}", excerpt(text), field,
             parseNumber(text, Kind::Complex128) ? "real " : "", examplesOf(kind));
    reject("{}{} does not fit {}; give {}", excerpt(text), field, nameOf(kind),
           describeRange(kind, syntax_.signless));
  }

  /// An array is nested lists, or one list of all its elements. C's braces do as well, and so
  /// does text for bytes.
  void readField(StringRef text, const Field &field, std::span<const std::size_t> shape,
                 std::size_t offset) const {
    if (shape.empty()) {
      read(text, field.element, offset);
      return;
    }
    text = text.trim();
    if (text.starts_with('"') && shape.size() == 1 && isByte(field.element.kind)) {
      const std::string bytes = syntax_.bytes(text);
      if (bytes.size() > shape.front())
        reject("{} has {} bytes, and the field '{}' holds {}; shorten it", excerpt(text),
               bytes.size(), field.name, shape.front());
      std::ranges::copy(std::as_bytes(std::span(bytes)), place_ + offset);
      return;
    }
    const bool isList = consumeBrackets(text, '[', ']') || consumeBrackets(text, '{', '}');
    const std::vector<StringRef> items = itemsOf(text);
    const bool hasRows = items.size() == shape.front();
    if (!isList || (!hasRows && items.size() != productOf(shape)))
      reject("the field '{}' is an array; give it a list of {}, not '{}'", field.name,
             shape.front(), excerpt(text));
    shape = shape.subspan(hasRows ? 1 : shape.size());
    for (std::size_t index = 0; index < items.size(); ++index)
      readField(items[index], field, shape,
                offset + index * productOf(shape) * field.element.size());
  }

  void readRecord(const StringRef text, const Record &record, std::size_t offset) const {
    const auto refuse = [&](std::string_view problem) {
      reject("'{}' {}; give each field of {} once, in braces, in order or by name: {{{}}}",
             excerpt(text), problem, record.name, listFields(record));
    };
    StringRef list = text;
    if (!consumeBrackets(list, '{', '}'))
      refuse("is not a struct");
    std::bitset<maxRecordFields> given;
    auto field = record.fields.begin();
    for (StringRef item : itemsOf(list)) {
      if (const std::size_t end = item.find_first_of("={[\"");
          end != StringRef::npos && item[end] == '=') {
        const std::string_view name = item.take_front(end).trim().ltrim('.');
        item = item.drop_front(end + 1);
        field = std::ranges::find(record.fields, name, &Field::name);
        if (field == record.fields.end())
          refuse(fmt::format("has the unknown field '{}'", excerpt(name)));
      }
      if (field == record.fields.end())
        refuse("has too many fields");
      if (given[field - record.fields.begin()])
        refuse(fmt::format("repeats the field '{}'", field->name));
      given.set(field - record.fields.begin());
      readField(item, *field, field->shape, offset + field->offset);
      ++field;
    }
    for (std::size_t position = 0; position < record.fields.size(); ++position)
      if (!given[position])
        refuse(fmt::format("lacks the field '{}'", record.fields[position].name));
  }

  const ElementSyntax &syntax_;
  const Element &whole_;
  std::byte *place_;
};

} // namespace

std::vector<StringRef> splitOutside(StringRef text, StringRef separator) {
  std::vector<StringRef> parts;
  int depth = 0;
  bool isQuoted = false;
  std::size_t start = 0;
  for (std::size_t next = 0; next < text.size(); ++next) {
    const char each = text[next];
    isQuoted ^= each == '"';
    if (isQuoted)
      next += each == '\\';
    else if (depth == 0 && text.substr(next).starts_with(separator))
      parts.push_back(text.slice(std::exchange(start, next + separator.size()), next));
    else
      depth += StringRef("([{").contains(each) - StringRef(")]}").contains(each);
  }
  parts.push_back(text.substr(start));
  return parts;
}

std::vector<StringRef> itemsOf(StringRef text) {
  std::vector<StringRef> items = splitOutside(text, ",");
  if (items.back().trim().empty())
    items.pop_back();
  return items;
}

std::optional<NestedItems> nestedItemsOf(StringRef text) {
  constexpr std::size_t maxRank = 32;
  const auto isList = [](StringRef item) { return item.ltrim().starts_with('['); };
  NestedItems nested{{text}, {}};
  while (llvm::any_of(nested.items, isList) && nested.shape.size() < maxRank) {
    std::vector<StringRef> inner;
    std::optional<std::size_t> length;
    for (StringRef row : nested.items) {
      row = row.trim();
      if (!consumeBrackets(row, '[', ']'))
        return std::nullopt;
      const std::vector<StringRef> items = itemsOf(row);
      if (std::exchange(length, items.size()).value_or(items.size()) != items.size())
        return std::nullopt;
      llvm::append_range(inner, items);
    }
    nested.items = std::move(inner);
    nested.shape.push_back(*length);
  }
  return nested;
}

Value ElementSyntax::number(StringRef text, Kind kind) const {
  Slot slot{};
  read(text, kind, reinterpret_cast<std::byte *>(&slot));
  return loadNumber(kind, &slot);
}

std::string ElementSyntax::bytes(StringRef text) const {
  if (!text.consume_front("\"") || !text.consume_back("\""))
    rejectArguments("{}: the text does not end in '\"'; close it", context);
  std::string bytes;
  while (!text.empty()) {
    const char character = text.front();
    text = text.drop_front();
    bytes += character == '\\' ? takeEscape(text, context) : character;
  }
  return bytes;
}

void ElementSyntax::read(StringRef text, const Element &element, std::byte *place) const {
  Reader(*this, element, place).read(text, element, 0);
}

std::string excerpt(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 40);
  // The later bytes of a character start with the bits 10.
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80)
    --size;
  const StringRef start = text.substr(0, size);
  return (llvm::json::isUTF8(start) ? start.str() : llvm::json::fixUTF8(start)) +
         (size < text.size() ? "..." : "");
}

} // namespace lanewise
