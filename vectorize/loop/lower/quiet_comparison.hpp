#pragma once

#include "vectorize/plan/builder.hpp"
#include "vectorize/target/target_description.hpp"

namespace lanewise::vectorize {

/// Compares two vectors of floats for order, and raises no flag for a quiet NaN.
Recipe *compareQuietly(Builder &build, const TargetDescription &target,
                       llvm::CmpInst::Predicate predicate, Recipe *left, Recipe *right);

} // namespace lanewise::vectorize
