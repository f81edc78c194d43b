#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// A loop with this guard needs other vector code for when it fails.
inline constexpr std::string_view factorGuard = "factor guard";

/// Bounds the run-time shifts of narrow values and, with `factors`, assumes that run-time factors
/// and offsets are as narrow as the data.
void assumeUsualRanges(LoopPlan &plan, bool factors);
/// Whether `factors` would make a difference. It takes a plan that is analysed without.
bool hasFactorsToGuard(const LoopPlan &plan);

} // namespace lanewise::vectorize
