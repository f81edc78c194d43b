#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Where each recipe stood before scheduling.
using SourceOrder = llvm::DenseMap<const Recipe *, unsigned>;

/// Checks that whatever a scheduled plan does ahead of an exit is harmless in the lanes past that
/// exit, and records the loads among it as streams.
llvm::Error checkReadAhead(LoopPlan &plan, const SourceOrder &sourceOrder);

} // namespace lanewise::vectorize
