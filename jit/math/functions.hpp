// The math functions of fp=portable, on floats or doubles in any number of lanes. Each is within
// one unit in the last place, and has C's results at special values.
#pragma once

#include "jit/math/pairs.hpp"

namespace lanewise::jit::math {

Term exp(Term x);
Term exp2(Term x);
Term expm1(Term x);
Term sinh(Term x);
Term cosh(Term x);
Term tanh(Term x);
Term erf(Term x);
/// With hardly more error than its last rounding. The low part is at most a few last places.
Term expOfPair(const Pair &x);

Term log(Term x);
Term log2(Term x);
Term log10(Term x);
Term log1p(Term x);
Term pow(Term x, Term y);
Term cbrt(Term x);
Term hypot(Term x, Term y);

Term sin(Term x);
Term cos(Term x);
Term tan(Term x);
Term asin(Term x);
Term acos(Term x);
Term atan(Term x);
Term atan2(Term y, Term x);

/// From the four parts of two complex numbers, the two of the result, with C's rules for infinity.
Terms complexProduct(const Terms &parts);
Terms complexQuotient(const Terms &parts);

} // namespace lanewise::jit::math
