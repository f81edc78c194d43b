#pragma once

#include "vectorize/block/lanes/straight_line.hpp"

namespace lanewise::vectorize::bytes {

/// For a CPU without mask registers. Returns whether there was a mask to widen.
bool widenMasksAcrossBlocks(const Blocks &blocks);

} // namespace lanewise::vectorize::bytes
