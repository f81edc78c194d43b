// Moves between the two layouts of records: *planes*, with one vector for each field, and *rows*,
// where the records lie side by side as in memory. With `descends`, the last lane's comes first.
#pragma once

#include "vectorize/loop/lower/step.hpp"

namespace lanewise::vectorize {

/// Where any two registers can be permuted in one instruction, the shuffles are spelled out
/// register by register. Elsewhere the back end knows sequences for whole groups.
bool permutesRegisters(const Step &step, unsigned laneBits);

/// The given lanes of `whole`.
Recipe *pickLanes(Step &step, Recipe *whole, llvm::ArrayRef<int> positions);

/// One part of each field that is not null, from rows whose elements are at `positions` in `whole`,
/// or in order if there are none. The step also learns where the fields are.
Recipes splitRows(Step &step, llvm::ArrayRef<Recipe *> fields, unsigned part, Recipe *whole,
                  llvm::ArrayRef<int> positions, bool descends);

/// One part of what these stores write, as one vector of rows. A null store leaves a gap.
Recipe *joinPlanes(Step &step, llvm::ArrayRef<Recipe *> stores, unsigned part, bool descends);

/// Whether the step computes what they write as rows, with no planes to join.
bool computesRows(const Step &step, llvm::ArrayRef<Recipe *> stores);

/// Their rows in either way, in as many vectors as there are stores. Only those in `lanes` matter.
Recipes rowsToStore(Step &step, llvm::ArrayRef<Recipe *> stores, unsigned part, Recipe *lanes,
                    bool descends);

} // namespace lanewise::vectorize
