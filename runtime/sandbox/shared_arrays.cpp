#include "runtime/sandbox/shared_arrays.hpp"

#include "runtime/sandbox/worker_pool.hpp"
#include "runtime/values/overlap.hpp"
#include "support/file_size_signal.hpp"
#include "support/quantity.hpp"

#include <lanewise/error.hpp>

#include <llvm/Support/MathExtras.h>

#include <sys/mman.h>

namespace lanewise::sandbox {

void SharedArrays::grow(std::uint64_t size) {
  if (!file_)
    file_ = Descriptor(memfd_create("lanewise-arrays", MFD_CLOEXEC));
  const NoFileSizeSignal quiet;
  if (file_ && ftruncate(file_.get(), size) == 0)
    return;
  if (errno == EFBIG)
    throw Error(ErrorCode::TooLarge,
                fmt::format("the arrays need at least {} of shared memory, which is past the limit "
                            "on a file's size (ulimit -f); raise that, or use smaller arrays",
                            formatBytes(size)));
  failToSetUp("make shared memory", errno);
}

Array SharedArrays::allocate(const Element &element, std::size_t size) {
  const std::size_t used = llvm::alignTo(size * element.size(), alignment_);
  const std::size_t mapped = llvm::alignTo(std::max<std::size_t>(used, 1), getpagesize());
  grow(fileSize_ + mapped);
  // With one more byte, an empty array at the end is not also at the start of other pages.
  const std::size_t reserved = mapped + 1;
  // Every page will be used, and one call is far cheaper than a fault for each.
  void *start = mmap(nullptr, reserved, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                     file_.get(), fileSize_);
  if (start == MAP_FAILED)
    throw std::bad_alloc();
  std::shared_ptr<void> owner(start, [reserved](void *address) { munmap(address, reserved); });

  // Pages that have been freed may have been here.
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  mappings_.erase(mappings_.lower_bound(first), mappings_.lower_bound(first + reserved));
  mappings_[first] = {nextAddress_, fileSize_, mapped, 0};
  fileSize_ += mapped;
  nextAddress_ += mapped + 2 * guardBytes;
  return {element, static_cast<std::byte *>(start) + (mapped - used), size, std::move(owner)};
}

bool SharedArrays::holds(const Array &array) const {
  const auto after = mappings_.upper_bound(addressOf(array));
  return after != mappings_.begin() && addressOf(array) + array.bytes().size() <=
                                           std::prev(after)->first + std::prev(after)->second.size;
}

SharedArrays::Place SharedArrays::placeOf(const Array &array) const {
  if (!holds(array))
    throw Error(ErrorCode::InternalError, "an array is not in shared memory; please report this");
  const auto &[first, pages] = *std::prev(mappings_.upper_bound(addressOf(array)));
  return {pages, pages.address + (addressOf(array) - first)};
}

} // namespace lanewise::sandbox
