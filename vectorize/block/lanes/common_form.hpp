// Other spellings of integer operations, which let unlike lanes share one vector operation.
#pragma once

#include "vectorize/block/lanes/lane_map.hpp"

namespace lanewise::vectorize {

/// The operands with which the binary operation `opcode` gives the lane's value, if the lane is
/// written as another operation. They hold without any wrap flags.
std::optional<std::pair<Lane, Lane>> rewriteAs(unsigned opcode, Lane lane);

} // namespace lanewise::vectorize
