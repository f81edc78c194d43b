// The values of a call by name.
#pragma once

#include <lanewise/export.h>
#include <lanewise/signature.hpp>

#include <chrono>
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

/// A stable name such as "float32" or "uint8".
LANEWISE_API std::string_view nameOf(Kind kind);
/// The size in bytes of a number of this kind; 0 for `Void`, `Record` and `Other`.
LANEWISE_API std::size_t sizeOf(Kind kind);

/// A handle to contiguous numbers. Copies of the handle share the elements.
class LANEWISE_API Array {
public:
  /// Refers to `size` elements at `data`, which `owner`, if there is one, keeps alive.
  Array(Kind kind, void *data, std::size_t size, std::shared_ptr<void> owner = {});
  /// The same for elements that must not be written.
  Array(Kind kind, const void *data, std::size_t size, std::shared_ptr<void> owner = {});

  /// Refers to the elements of a vector, array or span, which must outlive the handle.
  template <std::ranges::contiguous_range Range>
    requires std::ranges::borrowed_range<Range> &&
             std::is_arithmetic_v<std::ranges::range_value_t<Range>>
  static Array view(Range &&range) {
    return {kindOf<std::ranges::range_value_t<Range>>(), std::ranges::data(range),
            std::ranges::size(range)};
  }

  /// Allocates elements that the handle owns, aligned to 64 bytes.
  static Array zeros(Kind kind, std::size_t size);

  /// The same elements as rows in C's order, with these lengths from the outermost in. A call
  /// checks them against the dimensions that its parameter states, and infers sizes from them.
  /// Throws `Error` if they come to another number of elements. No lengths make the array flat.
  [[nodiscard]] Array withShape(std::vector<std::size_t> shape) const;

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Empty unless `withShape` gave one.
  [[nodiscard]] const std::vector<std::size_t> &shape() const { return shape_; }
  [[nodiscard]] bool readOnly() const { return readOnly_; }
  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {static_cast<const std::byte *>(data_), size_ * sizeOf(kind_)};
  }

  /// The elements. Throws `Error` if `T` is of another kind, or would make them writable.
  template <typename T> [[nodiscard]] std::span<T> elements() const {
    return {static_cast<T *>(checkedData(kindOf<T>(), !std::is_const_v<T>)), size_};
  }

private:
  [[nodiscard]] void *checkedData(Kind kind, bool writable) const;

  Kind kind_;
  bool readOnly_;
  const void *data_;
  std::size_t size_;
  std::shared_ptr<void> owner_;
  std::vector<std::size_t> shape_;
};

/// Nothing (the result of a `void` kernel), a number or an array.
using Value = std::variant<std::monostate, std::int64_t, std::uint64_t, double, Array>;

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
