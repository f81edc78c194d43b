#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Accesses that are further apart are not taken for fields of one record.
inline constexpr std::int64_t maxRecordBytes = 64;

/// Finds each access's packing, ring and footprint, and drops the mask of loads that are safe
/// without it.
void describeAccesses(LoopPlan &plan);

/// An index that is a scan's value before or after this iteration's term, plus a constant.
struct CountedIndex {
  Recipe *scan;
  bool isAfter;
  std::int64_t constant;
  /// If the count is narrower than the index.
  Recipe *extension;
};

std::optional<CountedIndex> countedIndexOf(Recipe *index);

} // namespace lanewise::vectorize
