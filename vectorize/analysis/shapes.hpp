// How values and addresses differ from lane to lane.
#pragma once

#include "vectorize/loop/loop_plan.hpp"

namespace lanewise::vectorize {

/// Sets `varying` on every recipe. A value is uniform if all the lanes that compute it agree on it,
/// so the counter of a divergent loop is uniform inside that loop and varying after it.
void inferShapes(LoopPlan &plan);

/// base + constant + the sum of index * scale, with each index extended by its sign.
struct Address {
  struct Term {
    Recipe *index;
    std::int64_t scale;
  };

  static Address of(Recipe *pointer);

  /// Whether every part is uniform or an induction.
  bool isStrided() const;
  /// The bytes from one lane to the next, if that is a constant.
  std::optional<std::int64_t> stride() const;
  /// The only part that varies, if there is just one and it is no pointer.
  const Term *varyingTerm() const;

  Recipe *base = nullptr;
  std::int64_t constant = 0;
  llvm::SmallVector<Term, 2> terms;
};

/// A load from part of an object that can be read whole, whatever the index.
struct Table {
  /// The object.
  Recipe *base;
  /// The first entry that the index can reach, and its distance from `base` in bytes.
  std::int64_t firstIndex;
  std::int64_t firstByte;
  std::int64_t entries;
  /// Whether the index stays within the entries even in lanes that scalar code does not run.
  bool boundsIndex;
  /// Whether scalar code may read past the entries: a parameter can be larger than it says.
  bool mayExceed = false;
};

std::optional<Table> tableOf(const LoopPlan &plan, const Recipe *load);

/// `value` without the extensions around it.
Recipe *unextended(Recipe *value);

} // namespace lanewise::vectorize
