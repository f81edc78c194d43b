// Arithmetic whose result, or whose test for overflow, needs more bits than a lane has.
#pragma once

#include "vectorize/plan/builder.hpp"

namespace lanewise::vectorize {

/// The lower and the upper bits of a value that is twice as wide as each.
struct Halves {
  Recipe *low;
  Recipe *high;
};

/// The whole product of unsigned values. That of 64-bit ones is made of 32-bit products.
Halves wholeProduct(Builder &build, Recipe *left, Recipe *right);

/// Whether the sum, difference or product wraps.
Recipe *overflows(Builder &build, Op op, bool isSigned, Recipe *left, Recipe *right);

/// The signed sum or difference of which `overflows` has made this test, or null.
const Recipe *testedForOverflow(const Recipe *test);

} // namespace lanewise::vectorize
