// What a kernel takes and returns.
#pragma once

#include <lanewise/element.hpp> // IWYU pragma: export

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace lanewise {

struct Type {
  Kind kind = Kind::Void;
  /// 0 for a value, 1 for a pointer or an array of any rank, 2 for a pointer to pointers.
  unsigned indirection = 0;
  /// Whether this is a pointer to `const`.
  bool readOnly = false;
  /// The size of the value in bytes; for a pointer, of the pointer.
  std::size_t size = 0;
  /// As the source writes it, such as "const float *restrict".
  std::string spelling;
  /// For a pointer to plain structs, their layout.
  std::shared_ptr<const Record> record = nullptr;
  /// For a pointer to other structs, why they are not plain, such as "'next' is a pointer".
  std::string obstacle{}; // NOLINT(readability-redundant-member-init): so that it can be left out.

  [[nodiscard]] Element element() const { return record ? Element(record) : Element(kind); }
  /// Whether it is a `std::span` that carries its length, which is a pointer of twice the size.
  [[nodiscard]] bool isSpan() const { return indirection && size == 2 * sizeof(void *); }
};

struct Parameter {
  /// A parameter without a name is called `arg0`, `arg1` and so on, by its position.
  std::string name;
  Type type;
  /// The stated number of elements, such as "rows * columns". Empty for a plain pointer.
  std::string extent;
};

struct Signature {
  std::string name;
  Type result;
  std::vector<Parameter> parameters;
  bool variadic = false;
  /// Whether the source is IR. Its integers have no sign and are reported as signed, and a
  /// pointer's kind is that of the loads and stores through it, or `Void` if those differ.
  bool inferred = false;
  /// The whole declaration, such as "float sum(size_t n, const float x[n])".
  std::string spelling;
};

} // namespace lanewise
