#pragma once

#include "runtime/engine/bound_call.hpp"
#include "runtime/trial/batch_timing.hpp"
#include "runtime/trial/repeater.hpp"

#include <span>
#include <vector>

namespace lanewise {

/// The time of one call to each of several builds of a kernel, bound to the same arguments: the
/// best of interleaved batches. The arrays are restored before each batch, and at the end.
std::vector<CallTime> measureCalls(std::span<const BoundCall> calls,
                                   std::chrono::nanoseconds budget = timingBudget);

} // namespace lanewise
