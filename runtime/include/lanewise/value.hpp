// The values of a call by name.
#pragma once

#include <lanewise/export.h>
#include <lanewise/signature.hpp>

#include <chrono>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace lanewise {

/// A handle to contiguous numbers or structs. Copies of the handle share the elements.
class LANEWISE_API Array {
public:
  /// Refers to `size` elements at `data`, which `owner`, if there is one, keeps alive.
  Array(Element element, void *data, std::size_t size, std::shared_ptr<void> owner = {});
  /// The same for elements that must not be written.
  Array(Element element, const void *data, std::size_t size, std::shared_ptr<void> owner = {});

  /// Refers to the elements of a vector, array or span, which must outlive the handle.
  template <std::ranges::contiguous_range Range>
    requires std::ranges::borrowed_range<Range> &&
             (std::is_trivially_copyable_v<std::ranges::range_value_t<Range>> &&
              kindOf<std::ranges::range_value_t<Range>>() != Kind::Other)
  static Array view(Range &&range) {
    return {elementOf<std::ranges::range_value_t<Range>>(), std::ranges::data(range),
            std::ranges::size(range)};
  }

  /// Allocates elements that the handle owns, aligned to 64 bytes.
  static Array zeros(const Element &element, std::size_t size);

  /// The same elements as rows in C's order, with these lengths from the outermost in. A call
  /// checks them against the dimensions that its parameter states, and infers sizes from them.
  /// Throws `Error` if they come to another number of elements. No lengths make the array flat.
  [[nodiscard]] Array withShape(std::vector<std::size_t> shape) const;

  /// The same memory as elements of another type, flat. Throws `Error` if they do not fill it.
  [[nodiscard]] Array as(Element element) const;

  [[nodiscard]] const Element &element() const { return element_; }
  [[nodiscard]] Kind kind() const { return element_.kind; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Empty unless `withShape` gave one.
  [[nodiscard]] const std::vector<std::size_t> &shape() const { return shape_; }
  [[nodiscard]] bool readOnly() const { return readOnly_; }
  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {static_cast<const std::byte *>(data_), size_ * element_.size()};
  }

  /// The elements. Throws `Error` if `T` is of another kind or size, or would make them writable.
  template <typename T> [[nodiscard]] std::span<T> elements() const {
    return {static_cast<T *>(checkedData(kindOf<T>(), sizeof(T), !std::is_const_v<T>)), size_};
  }

private:
  [[nodiscard]] void *checkedData(Kind kind, std::size_t size, bool writable) const;

  Element element_;
  bool readOnly_;
  const void *data_;
  std::size_t size_;
  std::shared_ptr<void> owner_;
  std::vector<std::size_t> shape_;
};

/// Nothing (the result of a `void` kernel), a number or an array. A kernel's result has the widest
/// type of its sort, so `double` for a half, but `Int128` and `UInt128` only if it is that wide.
using Value = std::variant<std::monostate, std::int64_t, std::uint64_t, double, Array,
                           std::complex<double>, Int128, UInt128>;

/// Values by parameter name.
using Arguments = std::map<std::string, Value, std::less<>>;

struct CallResult {
  Value result;
  /// Every array that is not `const`: those that were given, and those that Lanewise supplied.
  std::map<std::string, Array, std::less<>> outputs;
  /// Wall time in the kernel.
  std::chrono::nanoseconds time{};
  /// From a sandbox or a server, the first 64 KiB that the kernel printed.
  std::string printed{}; // NOLINT(readability-redundant-member-init): so that it can be left out.
};

} // namespace lanewise
