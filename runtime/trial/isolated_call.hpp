#pragma once

#include "runtime/engine/bound_call.hpp"

#include <chrono>

namespace lanewise {

/// Makes a call in a child process, for values that the user did not give and the kernel may not
/// survive. Throws if it crashes, or takes far longer than `usual`.
CallResult invokeIsolated(const BoundCall &call, std::chrono::nanoseconds usual);

} // namespace lanewise
