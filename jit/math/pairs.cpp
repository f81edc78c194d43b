#include "jit/math/pairs.hpp"

#include <cmath>

using namespace llvm;

namespace lanewise::jit::math {
namespace {

/// A sum with this has its units in the last place.
double shifter(const Term &model) {
  return std::ldexp(1.5, model.fractionBits()) + 2 * model.bias();
}

} // namespace

Pair orderedSum(Term large, Term small) {
  const Term sum = large + small;
  return {sum, (large - sum) + small};
}

Pair exactSum(Term left, Term right) {
  const Term sum = left + right;
  const Term share = sum - left;
  return {sum, (left - (sum - share)) + (right - share)};
}

Pair exactProduct(Term left, Term right) {
  const Term product = left * right;
  return {product, fma(left, right, -product)};
}

Pair productSum(Term left, Term right, Term addend) {
  const Term sum = fma(left, right, addend);
  return {sum, fma(left, right, addend - sum)};
}

Term quotient(const Pair &dividend, const Pair &divisor) {
  const Pair by = orderedSum(divisor.high, divisor.low);
  const Term inverse = 1 / by.high;
  const Term guess = dividend.rounded() * inverse;
  const Term rest = fma(-guess, by.low, fma(-guess, by.high, dividend.high) + dividend.low);
  return fma(rest, inverse, guess);
}

Term timesConstant(const Pair &x, ArrayRef<double> parts, Term addend) {
  return fma(x.high, parts[0], fma(x.low, parts[0], fma(x.high, parts[1], addend)));
}

Term polynomial(Term x, ArrayRef<double> coefficients) {
  // The small terms of a long one go two at a time, which halves the chain that they wait in.
  constexpr size_t longest = 7;
  constexpr size_t large = 3;
  Term sum = Term(coefficients.back()).like(x);
  ArrayRef<double> rest = coefficients.drop_back();
  if (coefficients.size() > longest)
    for (const Term square = x * x; rest.size() > large + 1; rest = rest.drop_back(2))
      sum = fma(sum, square, fma(x, rest.back(), rest[rest.size() - 2]));
  for (const double coefficient : reverse(rest))
    sum = fma(sum, x, coefficient);
  return sum;
}

Pair oddSeries(Term x, const Numbers &numbers) {
  const ArrayRef<double> c = numbers.of(x);
  const Pair square = exactProduct(x, x);
  const Pair cube = exactProduct(square.high, x);
  const Term tail = polynomial(square.high, c.drop_front(2));
  const Pair factor = productSum(square.high, tail, c[0]);
  const Pair sum = productSum(cube.high, factor.high, x);
  const Term low = fma(fma(square.low, x, cube.low), factor.high, sum.low);
  return {sum.high, fma(cube.high, factor.low + fma(square.low, tail, c[1]), low)};
}

Whole nearestTo(Term x, double factor) {
  const Term shifted = factor == 1 ? x + shifter(x) : fma(x, factor, shifter(x));
  return {shifted - shifter(x), bitsOf(shifted)};
}

Term powerOfTwo(const Whole &n) {
  return fromBits((n.biased - n.value.bias()) << n.value.fractionBits());
}

Term scale(Term x, const Whole &n) {
  if (x.site().target.maskRegisters && !isa<Constant>(x.value())) {
    IRBuilder<> &ir = x.ir();
    const Term count = n.biased - bitsOf(Term(shifter(x)).like(x));
    return x.with(ir.CreateLdexp(
        x.value(), ir.CreateTrunc(count.value(), count.type()->getWithNewBitWidth(32))));
  }
  // Each half of the power is a normal number, and the first product is exact.
  const Term half = (n.biased >> 1) << x.fractionBits();
  return x * fromBits(half) * fromBits((n.biased << x.fractionBits()) - half);
}

} // namespace lanewise::jit::math
