#pragma once

#include "vectorize/nest/nest.hpp"

namespace lanewise::vectorize::nest {

/// Keeps in a register each element that a loop in `body` updates over and over.
void promote(Nest &nest, Nodes &body);

} // namespace lanewise::vectorize::nest
