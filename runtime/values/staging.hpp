// Puts a call's arrays where its kernel can use them.
#pragma once

#include "runtime/values/binding.hpp"

namespace lanewise {

/// Whether a kernel in another process can see the array.
using Reach = std::function<bool(const Array &)>;

/// `values` from `bindArguments`, with a copy of each array that lacks its parameter's alignment,
/// is null where it must not be, or is out of `reach`. Copies overlap as the originals do, and end
/// as near to the end of what `allocate` gives as their alignment allows. Throws if no placement
/// aligns all the arrays that overlap.
std::vector<Value> stageArrays(const jit::Kernel &kernel, std::vector<Value> values,
                               const Allocator &allocate, const Reach &reach = {});

/// Brings what the kernel wrote to copies in `staged` to the originals in `values`.
void writeBack(const Signature &signature, std::span<const Value> staged,
               std::span<const Value> values);

} // namespace lanewise
