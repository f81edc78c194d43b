// What all formats need to know of an element, whether it is a number or a struct.
#pragma once

#include "support/number.hpp"

#include <span>
#include <string>

namespace lanewise {

/// The limits on a plain struct. The fields of those within it count.
constexpr unsigned maxRecordDepth = 8;
constexpr std::size_t maxRecordFields = 256;
constexpr std::size_t maxRecordBytes = std::size_t{1} << 30;
/// The dimensions of one field.
constexpr std::size_t maxFieldRank = 8;

/// The number of elements in an array of this shape, or `SIZE_MAX` if there are more.
std::size_t productOf(std::span<const std::size_t> shape);

/// Whether a description from outside has fields that are in order, apart, within the struct and
/// within the limits. All that walks an element takes that for granted.
bool isWellFormed(const Record &record);

/// Such as "float32" or "struct point".
std::string_view nameOf(const Element &element);

/// What any array of them is aligned to. A struct's alignment is a premise of its parameter.
std::size_t alignmentOf(const Element &element);

/// Structs are equal if their fields' names, places and types are, whatever they are called.
bool operator==(const Element &a, const Element &b);

/// Whether elements that are `given` can be used as they lie in memory.
bool servesAs(const Element &given, const Element &wanted);

/// Throws the error for an array that does not serve the parameter `name`.
[[noreturn]] void rejectElements(std::string_view name, const Element &wanted,
                                 const Element &given);

/// Whether two arrays' bytes are equal, padding aside.
bool areSame(const Element &element, std::span<const std::byte> a, std::span<const std::byte> b);

/// A struct of which only the size is known.
Element opaqueRecord(std::size_t size);

/// Calls `visit(kind, offset)` for each number of `count` elements that start at `offset`, in
/// order. Padding is left out, and an opaque struct is bytes.
template <typename Visitor>
void forEachNumber(const Element &element, std::size_t count, const Visitor &visit,
                   std::size_t offset = 0) {
  const std::size_t size = element.size();
  if (element.record && element.record->fields.empty()) {
    forEachNumber(Kind::UInt8, count * size, visit, offset);
    return;
  }
  for (; count > 0; --count, offset += size) {
    if (!element.record)
      visit(element.kind, offset);
    else
      for (const Field &field : element.record->fields)
        forEachNumber(field.element, productOf(field.shape), visit, offset + field.offset);
  }
}

/// The same, with a complex number as its two parts.
template <typename Visitor>
void forEachPart(const Element &element, std::size_t count, const Visitor &visit) {
  forEachNumber(element, count, [&](Kind kind, std::size_t offset) {
    visit(partOf(kind), offset);
    if (isComplex(kind))
      visit(partOf(kind), offset + sizeOf(partOf(kind)));
  });
}

/// How many visits each of those makes for one element.
std::size_t countNumbers(const Element &element);
std::size_t countParts(const Element &element);

/// Whether any of its parts is of this kind.
bool hasPart(const Element &element, Kind kind);

/// The way to the part at `offset`, such as ".position[2]" or ".imag". Empty for a real number.
std::string pathTo(const Element &element, std::size_t offset);

/// The fields' names, as in "x, y".
std::string listFields(const Record &record);

/// Whether each `bool` in the array is 0 or 1.
bool hasValidBools(const Array &array);

/// Copies what another process wrote to an array of as many bytes. A `bool` becomes 0 or 1, since
/// any other byte would be undefined behaviour in the host.
void copyUntrusted(const Array &from, const Array &to);

} // namespace lanewise
