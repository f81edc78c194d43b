#pragma once

#include "runtime/bound_call.hpp"

#include <chrono>
#include <span>
#include <vector>

namespace lanewise {

using CallTime = std::chrono::duration<double, std::nano>;

/// The time of one call to each of several builds of a kernel, bound to the same arguments: the
/// best of interleaved batches. The arrays are restored before each batch, and at the end.
std::vector<CallTime> measureCalls(const Engine &engine, std::span<const BoundCall> calls);

} // namespace lanewise
