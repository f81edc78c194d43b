#pragma once

#include "vectorize/block/slp/packing.hpp"

namespace lanewise::vectorize::slp {

/// Permutes the slots of the packs that are not pinned, to spare shuffles.
void orderLanes(PackGraph &graph, Workspace &work);

} // namespace lanewise::vectorize::slp
