// Functions that start from x = n ln 2 + r, with |r| at most ln 2 / 2.
//
// The first part of ln 2 comes off exactly, in one fma. A clamp ahead of that keeps n small, and
// lets the final scaling overflow or underflow by itself, so no case needs a branch.
#include "jit/math/coefficients.hpp"
#include "jit/math/functions.hpp"

#include <numbers>

namespace lanewise::jit::math {
namespace {

Term clampForExp(Term x) { return atLeast(atMost(x, x.byType(90, 711)), x.byType(-105, -746)); }

struct Reduced {
  Whole n;
  Pair r;
};

Reduced reduce(Term x, Term low = -0.0) {
  const Whole n = nearestTo(x, std::numbers::log2e);
  const Term rough = fma(n.value, -lnOf2.of(x)[0], x);
  return {n, orderedSum(rough, fma(n.value, -lnOf2.of(x)[1], low))};
}

Term expNearZero(Term r) { return fma(fma(polynomial(r, expTail), r, 1), r, 1); }

Pair expm1NearZero(const Pair &r) {
  const Pair head = productSum(r.high * 0.5, r.high, r.high);
  const Term low = head.low + fma(r.low, head.high, r.low);
  return {head.high, fma(r.high * r.high * r.high, polynomial(r.high, expm1Tail), low)};
}

/// 2^(-factor n), or something as negligible.
Term inversePower(const Whole &n, double factor) {
  return powerOfTwo(nearestTo(atMost(n.value, 60 / factor), -factor));
}

/// 2^(n - 1) (exp(r) + sign 4^-n exp(-r)), from the even and the odd part of exp(r).
Term hyperbolic(Term x, double sign) {
  const auto [n, r] = reduce(atMost(abs(x), x.byType(90, 711)));
  const Term square = r.high * r.high;
  const Term even = fma(square, polynomial(square, coshTail), r.high * r.low);
  const Term odd = fma(square * r.high, polynomial(square, sinhTail), r.low);
  // Both 1 + weight and 1 - weight are exact, and `lost` is what that took.
  const Term wanted = inversePower(n, 2) * sign;
  const Term weight = (wanted + 3) - 3;
  const Term lost = wanted - weight;
  const Pair head = productSum(1 - weight, r.high, 1 + weight);
  const Term low = fma(1 - weight, odd, head.low + fma(-lost, r.high, lost));
  return scale(head.high + fma(1 + weight, even, low), {n.value - 1, n.biased - 1});
}

} // namespace

Term exp(Term x) {
  const Term clamped = clampForExp(x);
  const Whole n = nearestTo(clamped, std::numbers::log2e);
  const Term rough = fma(n.value, -lnOf2.of(x)[0], clamped);
  return scale(expNearZero(fma(n.value, -lnOf2.of(x)[1], rough)), n);
}

Term exp2(Term x) {
  const Term clamped = atLeast(atMost(x, x.bias() + 2), x.byType(-152, -1077));
  const Whole n = nearestTo(clamped, 1);
  const Term r = clamped - n.value;
  return scale(fma(polynomial(r, exp2Tail), r, 1), n);
}

Term expOfPair(const Pair &x) {
  const Term clamped = clampForExp(x.high);
  const auto [n, r] = reduce(clamped, select(equal(clamped, x.high), x.low, 0));
  const Term tail = fma(r.high * r.high, polynomial(r.high, expTail), fma(r.low, r.high, r.low));
  const Pair head = orderedSum(1, r.high);
  return scale(head.high + (head.low + tail), n);
}

// 2^n (1 - 2^-n + expm1(r))
Term expm1(Term x) {
  const auto [n, r] = reduce(atLeast(atMost(x, x.byType(90, 711)), -40));
  const Pair near = expm1NearZero(r);
  const Pair offset = exactSum(1, -inversePower(n, 1));
  const Pair head = orderedSum(offset.high, near.high);
  return copysign(scale(head.high + (head.low + offset.low + near.low), n), x);
}

Term sinh(Term x) { return copysign(hyperbolic(x, -1), x); }
Term cosh(Term x) { return hyperbolic(x, 1); }

// (exp(2x) - 1) / (exp(2x) + 1), with both divided by 2^n.
Term tanh(Term x) {
  const auto [n, r] = reduce(atMost(abs(x), 20) * 2);
  const Pair near = expm1NearZero(r);
  const Term unit = inversePower(n, 1);
  const auto plus = [&](Term addend) {
    const Pair offset = orderedSum(1, addend);
    const Pair head = orderedSum(offset.high, near.high);
    return Pair{head.high, head.low + offset.low + near.low};
  };
  const Pair dividend = plus(-unit);
  return copysign(quotient(dividend, plus(unit)), x);
}

Term erf(Term x) {
  const Term size = atMost(abs(x), x.byType(4, 6));
  // Scaled up, the low parts of a tiny result are not rounded as subnormal numbers.
  constexpr double lift = 0x1p60;
  const llvm::ArrayRef<double> slope = erfSlope.of(x);
  const Term near = timesConstant(oddSeries(atMost(size, 1), erfSeries),
                                  {slope[0] * lift, slope[1] * lift}, -0.0) *
                    (1 / lift);
  const Pair power = exactProduct(-size, size);
  const auto [n, r] = reduce(power.high, power.low);
  const Term bell = expNearZero(r.high) * powerOfTwo(n);
  const Term far = fma(-bell, polynomial(size - 1, erfcFactor), 1);
  return copysign(select(size < 1, near, far), x);
}

} // namespace lanewise::jit::math
