#include "support/element.hpp"

#include "support/rejection.hpp"

#include <algorithm>
#include <set>

namespace lanewise {
namespace {

bool isWellFormed(const Record &record, unsigned depth, std::size_t &fields) {
  fields += record.fields.size();
  if (record.fields.empty() || depth > maxRecordDepth || fields > maxRecordFields ||
      record.size > maxRecordBytes)
    return false;
  std::set<std::string_view> names;
  std::size_t end = 0;
  for (const auto &[name, offset, element, shape] : record.fields) {
    const std::size_t count = productOf(shape);
    if (name.empty() || !names.insert(name).second || shape.size() > maxFieldRank ||
        (element.record &&
         (element.kind != Kind::Record || !isWellFormed(*element.record, depth + 1, fields))) ||
        offset < end || offset > record.size || element.size() == 0 || count == 0 ||
        count > (record.size - offset) / element.size())
      return false;
    end = offset + count * element.size();
  }
  return true;
}

std::size_t tally(const Element &element, std::size_t forComplex) {
  if (!element.record)
    return isComplex(element.kind) ? forComplex : 1;
  std::size_t total = element.record->fields.empty() ? element.size() : 0;
  for (const Field &field : element.record->fields)
    total += productOf(field.shape) * tally(field.element, forComplex);
  return total;
}

} // namespace

std::size_t productOf(std::span<const std::size_t> shape) {
  std::size_t count = 1;
  for (const std::size_t length : shape)
    if (__builtin_mul_overflow(count, length, &count))
      count = SIZE_MAX;
  return count;
}

bool isWellFormed(const Record &record) {
  std::size_t fields = 0;
  return isWellFormed(record, 1, fields);
}

std::string_view nameOf(const Element &element) {
  return element.record ? element.record->name : nameOf(element.kind);
}

std::size_t alignmentOf(const Element &element) {
  return element.record ? 1 : sizeOf(partOf(element.kind));
}

bool operator==(const Element &a, const Element &b) {
  if (!a.record || !b.record || a.record == b.record)
    return a.kind == b.kind && a.record == b.record;
  return a.size() == b.size() &&
         std::ranges::equal(a.record->fields, b.record->fields, [](const Field &x, const Field &y) {
           return x.name == y.name && x.offset == y.offset && x.shape == y.shape &&
                  x.element == y.element;
         });
}

bool servesAs(const Element &given, const Element &wanted) {
  if (given.record && wanted.record && given.record->fields.empty())
    return given.size() == wanted.size();
  return given == wanted;
}

void rejectElements(std::string_view name, const Element &wanted, const Element &given) {
  if (!wanted.record || !given.record)
    rejectArguments("'{0}' takes elements of {1}, and the array holds {2}; convert it to {1}", name,
                    nameOf(wanted), nameOf(given));
  rejectArguments(
      "'{}' takes {}, of {} bytes with the fields {}, and the array holds other structs, of {} "
      "bytes; give them the same layout",
      name, nameOf(wanted), wanted.size(), listFields(*wanted.record), given.size());
}

bool areSame(const Element &element, std::span<const std::byte> a, std::span<const std::byte> b) {
  if (!element.record || a.size() != b.size())
    return std::ranges::equal(a, b);
  bool areEqual = true;
  forEachNumber(element, a.size() / element.size(), [&](Kind kind, std::size_t offset) {
    areEqual &=
        std::ranges::equal(a.subspan(offset, sizeOf(kind)), b.subspan(offset, sizeOf(kind)));
  });
  return areEqual;
}

Element opaqueRecord(std::size_t size) {
  return std::make_shared<const Record>(Record{"record", size, {}});
}

std::size_t countNumbers(const Element &element) { return tally(element, 1); }

std::size_t countParts(const Element &element) { return tally(element, 2); }

bool hasPart(const Element &element, Kind kind) {
  if (!element.record)
    return partOf(element.kind) == kind;
  return std::ranges::any_of(element.record->fields,
                             [&](const Field &field) { return hasPart(field.element, kind); });
}

std::string pathTo(const Element &element, std::size_t offset) {
  if (isComplex(element.kind))
    return offset == 0 ? ".real" : ".imag";
  if (!element.record || element.record->fields.empty())
    return {};
  const Field &field =
      *std::prev(std::ranges::upper_bound(element.record->fields, offset, {}, &Field::offset));
  std::string path = "." + field.name;
  offset -= field.offset;
  for (std::span shape = field.shape; !shape.empty();) {
    shape = shape.subspan(1);
    const std::size_t stride = productOf(shape) * field.element.size();
    path += fmt::format("[{}]", offset / stride);
    offset %= stride;
  }
  return path + pathTo(field.element, offset);
}

std::string listFields(const Record &record) {
  std::string names;
  for (const Field &field : record.fields)
    names += fmt::format("{}{:.80}", names.empty() ? "" : ", ", field.name);
  return names;
}

bool hasValidBools(const Array &array) {
  bool areValid = true;
  const std::byte *bytes = array.bytes().data();
  if (hasPart(array.element(), Kind::Bool))
    forEachNumber(array.element(), array.size(), [&](Kind kind, std::size_t offset) {
      areValid &= kind != Kind::Bool || bytes[offset] <= std::byte{1};
    });
  return areValid;
}

void copyUntrusted(const Array &from, const Array &to) {
  std::byte *bytes = writableBytes(to);
  std::ranges::copy(from.bytes(), bytes);
  if (hasPart(to.element(), Kind::Bool))
    forEachNumber(to.element(), to.size(), [&](Kind kind, std::size_t offset) {
      if (kind == Kind::Bool)
        bytes[offset] = std::min(bytes[offset], std::byte{1});
    });
}

} // namespace lanewise
