// Tests a plan's assumptions at run time. A result is true if they hold, and null if there are
// none.
#pragma once

#include "vectorize/loop/lower/lowering.hpp"

namespace lanewise::vectorize {

/// The assumptions that do not depend on which iterations run.
Recipe *buildGuard(Lowered &lowered);

/// The others, for the iterations from `first` up to `end`, of which there is at least one.
Recipe *buildGuard(Lowered &lowered, Recipe *first, Recipe *end);

} // namespace lanewise::vectorize
