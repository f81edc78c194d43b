#pragma once

#include "vectorize/loop/lower/lowering.hpp"

namespace lanewise::vectorize {

/// Gives the nests of these loops a scalar copy, for when all their rows are too short for vector
/// code. That spares each row the tests, and the nest what the vector code sets up.
void keepScalarNests(llvm::ArrayRef<const Lowered *> winners, const Analyses &analyses);

} // namespace lanewise::vectorize
