#pragma once

#include "runtime/values/binding.hpp"

namespace lanewise {

/// Allocates arrays between unreadable pages, so that a kernel which overruns one faults at once.
/// An array ends against its guard, or as near to it as `alignment` lets it.
Allocator guardedAllocator(std::size_t alignment = 1);

/// `arguments`, with its own copy of each array.
Arguments copyArguments(const Arguments &arguments, const Allocator &allocate);

/// The same, with each copy where the original is in its page, and overlapping as the originals do.
Arguments copyWithLayout(const Arguments &arguments);

} // namespace lanewise
