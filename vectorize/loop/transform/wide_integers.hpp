#pragma once

#include "vectorize/loop/loop_plan.hpp"
#include "vectorize/plan/wide_products.hpp"

namespace lanewise::vectorize {

/// Computes 128-bit integers as two halves of 64 bits, and loads and stores them so. Refuses a plan
/// with an access that must stay whole.
llvm::Error splitWideIntegers(LoopPlan &plan);

/// The halves of a term that a 128-bit sum then has, unless that is the extension of a value.
std::optional<Halves> halvesOfTerm(const Recipe *term);

} // namespace lanewise::vectorize
