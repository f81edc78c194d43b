#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Lets a load that follows a masked store to its address take the stored lanes from a register. It
/// must run before dependences are found.
void bypassMaskedStores(LoopPlan &plan);

/// Stores an element once where an iteration has several stores to it.
void mergeStores(LoopPlan &plan);

} // namespace lanewise::vectorize
