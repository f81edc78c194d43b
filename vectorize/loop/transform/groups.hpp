#pragma once

#include "vectorize/analysis/dependences.hpp"

namespace lanewise::vectorize {

/// The most elements from one lane to the next that are moved by shuffles.
inline constexpr std::int64_t maxGroupFactor = 8;

/// Whether the lanes are further apart than that, or may be. A group of such accesses is one
/// 128-bit block of each lane, without gaps.
bool isInFarRows(const Access &access);

/// Gathers the fields of interleaved data into groups. In the scheduled body, a group's loads move
/// up to the first of them, and its stores down to the last.
void formGroups(LoopPlan &plan, const Dependences &dependences);

} // namespace lanewise::vectorize
