#pragma once

#include "vectorize/nest/nest.hpp"

namespace lanewise::vectorize::nest {

/// Builds the tree of the nest's source loop, and leaves the IR as it is. False unless every loop
/// is counted, every address is affine, and no value is used after the nest.
bool lift(Nest &nest);

} // namespace lanewise::vectorize::nest
