// Polynomials, and arithmetic on numbers of twice the precision.
#pragma once

#include "jit/math/term.hpp"

namespace lanewise::jit::math {

/// The sum of its parts. The low one may be as much as a few percent of the high one.
struct Pair {
  Term high;
  Term low;

  [[nodiscard]] Term rounded() const { return high + low; }
};

/// Exact if `large` is the larger, or is a multiple of the last place of `small`.
Pair orderedSum(Term large, Term small);
Pair exactSum(Term left, Term right);
Pair exactProduct(Term left, Term right);
/// `left * right + addend`, for a product of at most about half the addend, or a zero addend.
Pair productSum(Term left, Term right, Term addend);
Term quotient(const Pair &dividend, const Pair &divisor);
/// `x` times a constant in two parts, plus a small addend, with one rounding that matters.
Term timesConstant(const Pair &x, llvm::ArrayRef<double> parts, Term addend);

Term polynomial(Term x, llvm::ArrayRef<double> coefficients);
inline Term polynomial(Term x, const Numbers &numbers) { return polynomial(x, numbers.of(x)); }
/// `x + (c[0] + c[1]) x^3 + c[2] x^5 + ...`, in which only the terms from `x^5` on are rounded.
Pair oddSeries(Term x, const Numbers &numbers);

/// An integer of less than 22 bits, as a float and in the low bits of `biased`. Those exceed it by
/// twice the exponent's bias, and by a multiple of 2^22.
struct Whole {
  Term value;
  Term biased;
};

Whole nearestTo(Term x, double factor);
/// 2^n, which must be a normal number.
Term powerOfTwo(const Whole &n);
/// `x * 2^n` with one rounding, for `n` of up to 1.5 times the bias and a moderate `x`.
Term scale(Term x, const Whole &n);

} // namespace lanewise::jit::math
