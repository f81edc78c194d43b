#include "support/json_elements.hpp"

#include "support/element.hpp"
#include "support/rejection.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace lanewise {
namespace {

class TokenReader {
public:
  TokenReader(const JsonNumbers &numbers, const Array &array, bool signless, std::string_view name)
      : numbers_(numbers), array_(array), bytes_(writableBytes(array)), signless_(signless),
        name_(name) {}

  void readAll() {
    if (!numbers_.holdsRecords()) {
      forEachPart(array_.element(), array_.size(),
                  [&](Kind kind, std::size_t offset) { readNumber(kind, offset); });
      return;
    }
    for (std::size_t index = 0; index < array_.size(); ++index)
      read(array_.element(), {}, index * array_.element().size(), "");
  }

private:
  using Mark = JsonNumbers::Mark;

  /// The reader has balanced the marks, so there is a next token while a struct is open.
  bool accept(Mark mark) {
    const bool isNext = numbers_.is(next_, mark);
    next_ += isNext;
    return isNext;
  }

  [[noreturn]] void reject(std::size_t offset, std::string_view problem) const {
    rejectArguments("element {} of '{}' {}", offset / array_.element().size(), name_, problem);
  }

  void readNumber(Kind kind, std::size_t offset) {
    const Value number = numbers_.element(next_++);
    checkExact(number, kind, name_);
    if (storeNumber(number, kind, signless_, bytes_ + offset))
      return;
    const std::string path = pathTo(array_.element(), offset % array_.element().size());
    const std::string range = describeRange(kind, signless_);
    if (std::holds_alternative<std::monostate>(number))
      reject(offset, fmt::format("has no number at {}; give {}", path, range));
    const std::string text = formatNumber(number, Kind::Float64);
    reject(offset,
           fmt::format("{}, which does not fit {}; each must be {}",
                       path.empty() ? "is " + text : fmt::format("has {} at {}", text, path),
                       nameOf(kind), range));
  }

  void read(const Element &element, std::span<const std::size_t> shape, std::size_t offset,
            std::string_view field) {
    if (!shape.empty())
      readList(element, shape, offset, field);
    else if (element.record)
      readRecord(*element.record, offset);
    else if (isComplex(element.kind) && numbers_.is(next_, Mark::List))
      readList(partOf(element.kind), std::array<std::size_t, 1>{2}, offset, field);
    else
      readNumber(element.kind, offset);
  }

  void readList(const Element &element, std::span<const std::size_t> shape, std::size_t offset,
                std::string_view field) {
    const std::size_t stride = productOf(shape.subspan(1)) * element.size();
    std::size_t index = 0;
    if (accept(Mark::List))
      for (; index < shape.front() && !numbers_.is(next_, Mark::End); ++index)
        read(element, shape.subspan(1), offset + index * stride, field);
    if (index < shape.front() || !accept(Mark::End))
      reject(offset,
             fmt::format("has the wrong shape for '{}'; give a list of {}", field, shape.front()));
  }

  void readRecord(const Record &record, std::size_t offset) {
    const auto refuse = [&](std::string_view problem, std::string_view name) {
      reject(offset, fmt::format("{} '{:.80}'; give an object with each field of {} once: {}",
                                 problem, name, record.name, listFields(record)));
    };
    if (!accept(Mark::Object))
      refuse("has no object for", record.name);
    std::bitset<maxRecordFields> given;
    while (!accept(Mark::End)) {
      const std::string &key = numbers_.keyAt(next_++);
      const auto field = std::ranges::find(record.fields, key, &Field::name);
      if (field == record.fields.end())
        refuse("has the unknown field", key);
      if (given[field - record.fields.begin()])
        refuse("repeats the field", key);
      given.set(field - record.fields.begin());
      read(field->element, field->shape, offset + field->offset, field->name);
    }
    for (std::size_t position = 0; position < record.fields.size(); ++position)
      if (!given[position])
        refuse("lacks the field", record.fields[position].name);
  }

  const JsonNumbers &numbers_;
  const Array &array_;
  std::byte *bytes_;
  bool signless_;
  std::string_view name_;
  std::size_t next_ = 0;
};

} // namespace

void checkExact(const Value &number, Kind kind, std::string_view name) {
  const auto *real = std::get_if<double>(&number);
  if (real && std::abs(*real) >= 0x1p53 && isInteger(kind) && sizeOf(kind) >= 8)
    rejectArguments("{} does not fit '{}' exactly; give {}, in digits alone", *real, name,
                    describeRange(kind, /*signless=*/false));
}

std::vector<std::size_t> shapeAs(const JsonNumbers &numbers, const Element &element,
                                 std::string_view name) {
  std::vector<std::size_t> shape = numbers.shape;
  if (numbers.holdsRecords() && !element.record)
    rejectArguments("element 0 of '{}' is not a number; give {}, not objects", name,
                    nameOf(element));
  if (numbers.holdsRecords() || shape == std::vector<std::size_t>{0} ||
      (!element.record && !isComplex(element.kind)))
    return shape;
  if (shape.size() < 2 || shape.back() != countParts(element))
    rejectArguments("'{}' holds {}; give each element as {}", name, nameOf(element),
                    element.record
                        ? fmt::format("an object with the fields {}, or as a row of its {} numbers",
                                      listFields(*element.record), countParts(element))
                        : "a row of its two parts, as in [[1, 0], [0, -1]]");
  shape.pop_back();
  return shape;
}

void storeElements(const JsonNumbers &numbers, const Array &array, bool signless,
                   std::string_view name) {
  TokenReader(numbers, array, signless, name).readAll();
}

} // namespace lanewise
