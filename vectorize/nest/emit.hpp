#pragma once

#include "vectorize/nest/nest.hpp"

namespace lanewise::vectorize::nest {

/// Puts the tree's code in the place of the source loop, which runs only if the guard fails. No
/// analysis is valid afterwards.
void emit(const Nest &nest);

} // namespace lanewise::vectorize::nest
