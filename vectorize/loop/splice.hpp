#pragma once

#include "vectorize/loop/lower/lowering.hpp"

namespace lanewise::vectorize {

/// Puts the vector code ahead of its scalar loop, which then starts where that code stopped, or is
/// skipped. The plan's live-ins must be expanded. Every analysis of the function goes stale, and
/// the scalar loop may be left unreachable.
void splice(const Lowered &lowered);

} // namespace lanewise::vectorize
