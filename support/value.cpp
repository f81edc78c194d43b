#include "support/rejection.hpp"

#include <lanewise/error.hpp>
#include <lanewise/value.hpp>

#include <fmt/format.h>
#include <llvm/Support/MathExtras.h>

#include <array>
#include <cstdlib>

namespace lanewise {
namespace {

struct KindInfo {
  std::string_view name;
  std::size_t size;
};

/// In the order of `Kind`.
constexpr auto kinds = std::to_array<KindInfo>({
    {"void", 0},     {"bool", 1},    {"int8", 1},     {"uint8", 1},     {"int16", 2},
    {"uint16", 2},   {"int32", 4},   {"uint32", 4},   {"int64", 8},     {"uint64", 8},
    {"float32", 4},  {"float64", 8}, {"record", 0},   {"other", 0},     {"float16", 2},
    {"bfloat16", 2}, {"int128", 16}, {"uint128", 16}, {"complex64", 8}, {"complex128", 16},
});

} // namespace

std::string_view nameOf(Kind kind) { return kinds.at(static_cast<std::size_t>(kind)).name; }

std::size_t sizeOf(Kind kind) { return kinds.at(static_cast<std::size_t>(kind)).size; }

Array::Array(Element element, const void *data, std::size_t size, std::shared_ptr<void> owner)
    : element_(std::move(element)), readOnly_(true), data_(data), size_(size),
      owner_(std::move(owner)) {
  if (element_.size() == 0)
    throw Error(ErrorCode::BadArguments, "an array holds numbers or plain structs; give the kind "
                                         "of a number, or the element of a parameter's type");
  if (!data && size != 0)
    rejectArguments("an array of {} elements is at a null address; give its data", size);
}

Array::Array(Element element, void *data, std::size_t size, std::shared_ptr<void> owner)
    : Array(std::move(element), static_cast<const void *>(data), size, std::move(owner)) {
  readOnly_ = false;
}

Array Array::zeros(const Element &element, std::size_t size) {
  constexpr std::size_t alignment = 64;
  std::size_t bytes = 0;
  std::size_t room = 0;
  const bool overflows = __builtin_mul_overflow(size, element.size(), &bytes) ||
                         __builtin_add_overflow(bytes, alignment, &room);
  // Unlike an aligned allocation, `calloc` leaves a large block's pages untouched.
  void *data = overflows ? nullptr : std::calloc(room, 1);
  if (!data)
    throw Error(ErrorCode::TooLarge,
                fmt::format("there is not enough memory for {} elements of {}; use a smaller size",
                            size, nameOf(element.kind)));
  std::shared_ptr<void> owner(data, std::free);
  return {element, std::align(alignment, bytes, data, room), size, std::move(owner)};
}

Array Array::withShape(std::vector<std::size_t> shape) const {
  std::size_t count = 1;
  for (const std::size_t length : shape)
    count = llvm::SaturatingMultiply(count, length);
  if (!shape.empty() && count != size_)
    rejectArguments("an array of {} elements cannot have the shape [{:.200}]; make them agree",
                    size_, fmt::to_string(fmt::join(shape, ", ")));
  Array shaped = *this;
  shaped.shape_ = std::move(shape);
  return shaped;
}

Array Array::as(Element element) const {
  const std::size_t each = element.size();
  if (each == 0 || bytes().size() % each != 0)
    rejectArguments("{} bytes are not a whole number of elements of {} bytes; use another type",
                    bytes().size(), each);
  Array viewed(std::move(element), data_, bytes().size() / each, owner_);
  viewed.readOnly_ = readOnly_;
  return viewed;
}

void *Array::checkedData(Kind kind, std::size_t size, bool writable) const {
  if (kind != element_.kind)
    rejectArguments("the array holds {0}, not {1}; ask for {0}", nameOf(element_.kind),
                    nameOf(kind));
  if (size != element_.size())
    rejectArguments("the array holds structs of {} bytes, not {}; ask for the kernel's struct",
                    element_.size(), size);
  if (writable && readOnly_)
    throw Error(ErrorCode::BadArguments, "the array is read-only; ask for const elements");
  return const_cast<void *>(data_);
}

} // namespace lanewise
