#pragma once

#include "vectorize/block/slp/streams.hpp"

namespace lanewise::vectorize::slp {

/// Deletes those of one block's guarded loads whose value an earlier access has, and the work that
/// is then done twice.
void removeReloads(GuardedAccesses &accesses);

} // namespace lanewise::vectorize::slp
