// Logarithms, powers and roots. Most start from x = 2^k (1 + f), with 1 + f within a factor of
// sqrt(2) of one.
//
// For zero, infinity and what has no logarithm, k is the logarithm itself and f is finite, so the
// usual formulas give the special results too.
#include "jit/math/coefficients.hpp"
#include "jit/math/functions.hpp"

#include <cmath>
#include <numbers>

namespace lanewise::jit::math {
namespace {

struct Split {
  Term k;
  Term f;
};

double leastNormal(const Term &model) { return std::ldexp(1, 1 - model.bias()); }

Term isNotPositiveNormal(Term x) {
  const Term least = bitsOf(Term(leastNormal(x)).like(x));
  return bitsOf(x) - least > bitsOf(Term(INFINITY).like(x)) - least - 1;
}

Split splitNormal(Term x) {
  const Term least = bitsOf(Term(std::numbers::sqrt2 / 2).like(x));
  const Term moved = bitsOf(x) + (bitsOf(Term(1).like(x)) - least);
  const Term fraction = moved & moved.integer((std::uint64_t{1} << x.fractionBits()) - 1);
  // The exponent becomes the low bits of a float, since AVX2 converts no 64-bit integer.
  const double units = std::ldexp(1, x.fractionBits());
  const Term exponent = fromBits((moved >> x.fractionBits()) | bitsOf(Term(units).like(x)));
  return {exponent - (units + x.bias()), fromBits(fraction + least) - 1};
}

Split split(Term x) {
  const Split usual = splitNormal(x);
  const Terms parts = rarely(isNotPositiveNormal(x), {usual.k, usual.f}, [&] {
    const Split lifted = splitNormal(atMost(abs(x), 1) * 0x1p60);
    const Term special = select(equal(x, 0), -INFINITY, select(x < 0, NAN, x));
    return Terms{select((x > 0) & (x < 1), lifted.k - 60, special), lifted.f};
  });
  return {parts[0], parts[1]};
}

Pair log1pNearZero(Term f) {
  const Term half = f * -0.5;
  const Pair head = productSum(half, f, f);
  if (!f.isDouble())
    return {head.high, fma(f * f * f, polynomial(f, logTail), head.low)};
  // A polynomial in f would need three times the terms.
  const Term s = f / (f + 2);
  const Term square = s * s;
  return {head.high, fma(s, fma(-half, f, square * polynomial(square, logTail)), head.low)};
}

Term logOf(Term k, const Pair &near) {
  return fma(k, lnOf2.of(k)[0], near.high + fma(k, lnOf2.of(k)[1], near.low));
}

/// With a dozen more bits than the type has, as 2 atanh(f / (2 + f)) + k ln 2.
Pair preciseLog(Term x) {
  const auto [k, f] = split(x);
  const Term inverse = 1 / (f + 2);
  const Term s = f * inverse;
  const Term rest = fma(-s, f, fma(s, -2, f)) * inverse;
  const Pair series = oddSeries(s, atanhSeries);
  const Term square = s * s;
  const Term low = fma(rest, fma(square, square, square), rest) + series.low;
  const Term near = series.high * 2;
  const Term sum = fma(k, lnOf2.of(x)[0], near);
  const Term lost = fma(k, lnOf2.of(x)[0], -sum) + near;
  return {sum, fma(low, 2, fma(k, lnOf2.of(x)[1], lost))};
}

} // namespace

Term log(Term x) {
  const auto [k, f] = split(x);
  return logOf(k, log1pNearZero(f));
}

Term log2(Term x) {
  const auto [k, f] = split(x);
  return k + timesConstant(log1pNearZero(f), log2OfE.of(x), -0.0);
}

Term log10(Term x) {
  const auto [k, f] = split(x);
  return fma(k, log10Of2.of(x)[0],
             timesConstant(log1pNearZero(f), log10OfE.of(x), k * log10Of2.of(x)[1]));
}

Term log1p(Term x) {
  const Term sum = x + 1;
  const auto [k, f] = split(sum);
  const Term isNear = equal(k, 0);
  const Pair near = log1pNearZero(select(isNear, x, f));
  const Term lost = select(isFinite(k) & ~isNear, (x - (sum - 1)) / sum, 0);
  return copysign(logOf(k, {near.high, near.low + lost}), x);
}

Term pow(Term x, Term y) {
  const Pair logarithm = preciseLog(abs(x));
  const Pair power = exactProduct(y, logarithm.high);
  const Term size = expOfPair({power.high, fma(y, logarithm.low, power.low)});
  // A square is a product here too, so that the compiler may fold a constant exponent of two.
  const Term isSquare = equal(y, 2);
  const auto repair = [&] {
    const Term isWhole = isInteger(y);
    const Term isOne = equal(y, 0) | equal(x, 1) | (equal(x, -1) & isInfinite(y));
    Term result = select(isWhole & ~isInteger(y * 0.5), copysign(size, x), size);
    result = select((x < 0) & isFinite(x) & ~isWhole, NAN, result);
    return Terms{select(isOne, 1, select(isSquare, x * x, result))};
  };
  return rarely(isNotPositiveNormal(x) | (~isFinite(y) | isSquare), {size}, repair).front();
}

// With k = 3 q + j, the root of w = 2^j (1 + f) comes from its inverse, which needs no division.
Term cbrt(Term x) {
  constexpr double third = 1.0 / 3;
  const auto [k, f] = split(abs(x));
  const Whole q = nearestTo(k, third);
  const Term j = fma(q.value, -3, k);
  const auto powerOfJ = [&](double base) {
    return fma(fma(j, (base + 1 / base) / 2 - 1, (base - 1 / base) / 2), j, 1);
  };
  const Term w = (f + 1) * powerOfJ(2);
  constexpr double inverseRootOf2 = 0.7937005259840998;
  Term inverse = polynomial(f, inverseCbrt) * powerOfJ(inverseRootOf2);
  if (x.isDouble())
    inverse = fma(inverse * third, fma(-(w * inverse), inverse * inverse, 1), inverse);
  const Term slope = inverse * inverse;
  const Term guess = w * slope;
  const Pair square = exactProduct(guess, guess);
  const Term excess = fma(square.low, guess, fma(square.high, guess, -w));
  const Term root = fma(excess, slope * -third, guess) * powerOfTwo(q);
  return select(isFinite(k), copysign(root, x), x);
}

Term hypot(Term x, Term y) {
  const Term isSteep = abs(y) > abs(x);
  const Term large = abs(select(isSteep, y, x));
  const Term small = select(isSteep, x, y);
  const double far = x.byType(0x1p40, 0x1p300);
  const double step = x.byType(0x1p90, 0x1p600);
  const auto scaling = [&](double up) {
    return select(large > far, 1 / up, select(large < 1 / far, up, Term(1).like(x)));
  };
  const Term factor = scaling(step);
  const auto squared = [&](Term side) {
    const Term scaled = side * factor;
    return exactProduct(scaled, scaled);
  };
  const Pair first = squared(large);
  const Pair second = squared(small);
  const Pair sum = orderedSum(first.high, second.high);
  const Term root = sqrt(sum.high);
  const Term rest = fma(-root, root, sum.high) + (sum.low + (first.low + second.low));
  const Term length = fma(rest / atLeast(root, leastNormal(x)), 0.5, root) * scaling(1 / step);
  return select(isInfinite(x) | isInfinite(y), INFINITY, length);
}

} // namespace lanewise::jit::math
