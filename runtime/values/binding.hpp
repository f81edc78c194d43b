// Fits values by name to a kernel's parameters.
#pragma once

#include "jit/kernel.hpp"
#include "runtime/values/callability.hpp"
#include "support/number.hpp"

#include <lanewise/value.hpp>

#include <cstddef>
#include <functional>
#include <vector>

namespace lanewise {

/// The limit on an array that Lanewise allocates. A host's own arrays have none.
constexpr std::size_t maxArrayBytes = std::size_t{4} << 30;

/// Makes an array of zeros. It is aligned to each power of two, up to `allocatorAlignment`, that
/// divides its size in bytes.
using Allocator = std::function<Array(const Element &, std::size_t)>;
constexpr std::size_t allocatorAlignment = 64;

/// Allocates the array for the parameter `name`, if it is within the limit.
Array allocateWithinLimit(const Allocator &allocate, std::string_view name, const Element &element,
                          std::uint64_t size);

inline bool isOutput(const Parameter &parameter) {
  return parameter.type.indirection && !parameter.type.readOnly;
}

/// Without an extent or a length, a final zero is all that can tell a kernel where a text ends.
inline bool needsTerminator(const Parameter &parameter) {
  return parameter.extent.empty() && !parameter.type.isSpan();
}

/// An empty name stands for the only kernel. Throws if there is no such kernel.
const jit::Kernel &findKernel(std::span<const jit::Kernel> kernels, std::string_view name);

/// Throws, with the names that there are, if there is no such parameter.
const Parameter &findParameter(const Signature &signature, std::string_view name);

/// One value for each parameter, checked against its type, extent and premises. Missing sizes are
/// inferred, missing outputs allocated, and nothing given for a pointer is null. Every call by name
/// comes through here, and then through `stageArrays`, which meets the premises on addresses.
std::vector<Value> bindArguments(const jit::Kernel &kernel, const Arguments &arguments,
                                 const Allocator &allocate);

/// For each bound value, a slot whose first bytes are its value in C.
std::vector<Slot> slotsOf(const jit::Kernel &kernel, std::span<const Value> values);

/// The result of a call with these bound values, which returned `result`.
CallResult resultOf(const Signature &signature, std::span<const Value> values, Slot result);

} // namespace lanewise
