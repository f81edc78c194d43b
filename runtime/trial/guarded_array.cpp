#include "runtime/trial/guarded_array.hpp"

#include "support/number.hpp"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <new>
#include <sys/mman.h>
#include <unistd.h>

namespace lanewise {

Allocator guardedAllocator(std::size_t alignment) {
  return [alignment](const Element &element, std::size_t size) -> Array {
    // Wide enough that a step to the next row of a large matrix lands in it.
    constexpr std::size_t guardBytes = std::size_t{1} << 20;
    const std::size_t used = llvm::alignTo(size * element.size(), alignment);
    const std::size_t readable = llvm::alignTo(used, getpagesize());
    const std::size_t mapped = readable + 2 * guardBytes;
    void *start = mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
      throw std::bad_alloc();
    std::shared_ptr<void> owner(start, [mapped](void *address) { munmap(address, mapped); });
    std::byte *first = static_cast<std::byte *>(start) + guardBytes;
    if (mprotect(first, readable, PROT_READ | PROT_WRITE) != 0)
      throw std::bad_alloc();
    return {element, first + readable - used, size, std::move(owner)};
  };
}

Arguments copyArguments(const Arguments &arguments, const Allocator &allocate) {
  Arguments copies = arguments;
  for (auto &[name, value] : copies)
    if (auto *array = std::get_if<Array>(&value)) {
      const Array copy = allocate(array->element(), array->size());
      std::ranges::copy(array->bytes(), writableBytes(copy));
      *array = copy;
    }
  return copies;
}

Arguments copyWithLayout(const Arguments &arguments) {
  Arguments copies = arguments;
  std::vector<Array *> arrays;
  for (auto &[name, value] : copies)
    if (auto *array = std::get_if<Array>(&value); array && array->bytes().data())
      arrays.push_back(array);
  const auto startOf = [](const Array *array) {
    return reinterpret_cast<std::uintptr_t>(array->bytes().data());
  };
  std::ranges::sort(arrays, {}, startOf);
  for (auto next = arrays.begin(); next != arrays.end();) {
    const auto first = next;
    const std::uintptr_t start = llvm::alignDown(startOf(*first), getpagesize());
    std::uintptr_t end = startOf(*first);
    for (; next != arrays.end() && startOf(*next) <= end; ++next)
      end = std::max(end, startOf(*next) + (*next)->bytes().size());
    const auto block =
        std::make_shared<Array>(guardedAllocator(getpagesize())(Kind::UInt8, end - start));
    for (Array *array : std::span(first, next)) {
      std::byte *place = writableBytes(*block) + (startOf(array) - start);
      std::ranges::copy(array->bytes(), place);
      *array = Array(array->element(), place, array->size(), block).withShape(array->shape());
    }
  }
  return copies;
}

} // namespace lanewise
