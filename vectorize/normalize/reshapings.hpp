// What can be done to the copy of a loop that runs over regular stretches, in this order.
#pragma once

#include "vectorize/normalize/stretch.hpp"

namespace lanewise::vectorize {

/// Keeps in registers what the loop reads or writes at fixed addresses. False if it is then unknown
/// where other accesses would meet them, which leaves the copy unusable.
[[nodiscard]] bool promoteCells(Stretch &stretch);

/// Folds the tests on counters and straightens the indices, for as long as that is right.
void splitRange(Stretch &stretch);

/// Passes stored values to the iterations that would reload them, in registers.
void forwardStores(Stretch &stretch);
/// The same in the loop itself, wherever it needs no test at run time. Returns whether it did.
bool forwardStores(const SourceLoop &source);

/// Makes one iteration of each field, if an iteration does like work on adjacent ones.
void reroll(Stretch &stretch);

} // namespace lanewise::vectorize
