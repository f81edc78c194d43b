#include "runtime/sandbox/shared_arrays.hpp"

#include "runtime/sandbox/worker_pool.hpp"

#include <llvm/Support/MathExtras.h>

#include <sys/mman.h>

namespace lanewise::sandbox {

Array SharedArrays::allocate(Kind kind, std::size_t size) {
  const std::size_t used = llvm::alignTo(size * sizeOf(kind), alignment_);
  const std::size_t mapped = llvm::alignTo(std::max<std::size_t>(used, 1), getpagesize());
  if (!file_)
    file_ = Descriptor(memfd_create("lanewise-arrays", MFD_CLOEXEC));
  if (!file_ || ftruncate(file_.get(), fileSize_ + mapped) != 0)
    failToSetUp("make shared memory", errno);
  // Every page will be used, and one call is far cheaper than a fault for each.
  void *start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                     file_.get(), fileSize_);
  if (start == MAP_FAILED)
    throw std::bad_alloc();
  std::shared_ptr<void> owner(start, [mapped](void *address) { munmap(address, mapped); });

  std::byte *first = static_cast<std::byte *>(start) + (used ? mapped - used : 0);
  places_[first] = {{nextAddress_, fileSize_, mapped, 0}, nextAddress_ + mapped - used};
  fileSize_ += mapped;
  nextAddress_ += mapped + 2 * guardBytes;
  return {kind, first, size, std::move(owner)};
}

} // namespace lanewise::sandbox
