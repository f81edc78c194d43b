#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// How many iterations of a search scalar code tries before the vector code starts.
unsigned firstLookOf(const LoopPlan &plan);

/// Puts those ahead of the loop, which gets a new preheader. Every analysis goes stale.
void lookFirst(const LoopPlan &plan);

} // namespace lanewise::vectorize
