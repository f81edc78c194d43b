#pragma once

#include "vectorize/plan/plan.hpp"

#include <llvm/Support/Error.h>

namespace lanewise::vectorize {

/// Checks operand counts and types, that def-use chains agree in both directions, and that every
/// value is computed, in an enclosing region, before it is used. The error names the first fault.
llvm::Error verifyPlan(const Plan &plan);

} // namespace lanewise::vectorize
