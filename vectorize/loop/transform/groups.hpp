#pragma once

#include "vectorize/analysis/dependences.hpp"

#include <map>

namespace lanewise::vectorize {

/// The most elements from one lane to the next that are moved by shuffles.
inline constexpr std::int64_t maxGroupFactor = 8;

/// Whether the lanes are further apart than that, or may be. A group of such accesses is one
/// 128-bit block of each lane, without gaps.
bool isInFarRows(const Access &access);

/// Loads or stores of neighbouring bytes under one mask, which follow each other in the plan.
struct Record {
  /// The first load or the last store.
  Recipe *leader;
  /// By their distance in bytes from the leader.
  std::map<std::int64_t, Recipe *> fields;
  /// The bytes from one record to the next, or zero if that is no constant.
  std::int64_t size;
};

/// Finds the fields of interleaved data. In the scheduled body, a record's loads move up to the
/// first of them, and its stores down to the last.
std::vector<Record> gatherRecords(LoopPlan &plan, const Dependences &dependences);

/// Makes groups of the records, and single accesses of neighbouring fields where that is better.
/// Dependences must be done with, since it replaces accesses.
void formGroups(LoopPlan &plan, llvm::ArrayRef<Record> records);

} // namespace lanewise::vectorize
