#!/usr/bin/env python3
"""Prints jit/math/coefficients.hpp. It needs mpmath, and takes about a minute.

    python3 tools/fit_coefficients.py | clang-format-22 > jit/math/coefficients.hpp

Each polynomial has the least degree at which Remez's exchange meets its tolerance. Its leading
coefficients are rounded one at a time, and the rest are fitted again to make up for that.
Any change to the output changes the results of fp=portable.
"""

from dataclasses import dataclass
from typing import Any, Callable

import mpmath as mp  # type: ignore[import]

mp.mp.prec = 320
Real = Any
Curve = Callable[[Real], Real]
Sample = tuple[Real, Real, Real]  # A point, the value there, and its weight.
PRECISIONS = (24, 53)
POINTS = 300


@dataclass
class Fit:
    """P(v) is `curve`, and an error in it times `weight` is the relative error of the result."""

    low: Real
    high: Real
    curve: Curve
    weight: Curve
    tolerance: float  # In units of 2 ** -precision.


def rounded(value: Real, precision: int) -> Real:
    with mp.workprec(precision):
        return +value


def alternating_peaks(errors: list[Real], count: int) -> list[int]:
    peaks: list[int] = []
    for at, error in enumerate(errors):
        if not peaks or (error < 0) != (errors[peaks[-1]] < 0):
            peaks.append(at)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = at
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def errors_of(found: list[Real], samples: list[Sample]) -> list[Real]:
    return [(mp.polyval(found[::-1], v) - y) * weight for v, y, weight in samples]


def worst_of(found: list[Real], samples: list[Sample]) -> Real:
    return max(abs(error) for error in errors_of(found, samples))


def remez(samples: list[Sample], terms: int) -> list[Real]:
    """Where the weight has a zero, the exchange may not settle, and then gives its last try."""
    peaks = [round((i + 0.5) * (len(samples) - 1) / (terms + 1)) for i in range(terms + 1)]
    for _ in range(12):
        nodes = [samples[at] for at in peaks]
        rows = [[v ** k for k in range(terms)] + [(-1) ** i / weight]
                for i, (v, _, weight) in enumerate(nodes)]
        *found, level = mp.lu_solve(mp.matrix(rows), mp.matrix([y for _, y, _ in nodes]))
        errors = errors_of(found, samples)
        peaks = alternating_peaks(errors, terms + 1)
        if max(abs(error) for error in errors) < 1.02 * abs(level):
            break
    return list(found)


def polynomial(fit: Fit, precision: int) -> list[Real]:
    grid = [fit.low + (fit.high - fit.low) * (1 - mp.cospi(mp.mpf(2 * i + 1) / (2 * POINTS))) / 2
            for i in range(POINTS)]
    samples = [(v, fit.curve(v), abs(fit.weight(v))) for v in grid]
    found = remez(samples, 1)
    while worst_of(found, samples) > fit.tolerance * 2.0 ** -precision:
        found = remez(samples, len(found) + 1)
    fixed: list[Real] = []
    while len(found) > 1 and len(fixed) < 6:
        fixed.append(rounded(found[0], precision))
        samples = [(v, (y - fixed[-1]) / v, abs(weight * v)) for v, y, weight in samples]
        kept, again = found[1:], remez(samples, len(found) - 1)
        found = again if worst_of(again, samples) < worst_of(kept, samples) else kept
    found = [rounded(c, precision) for c in found]
    assert worst_of(found, samples) < 3 * fit.tolerance * 2.0 ** -precision
    return fixed + found


def parts(value: Real, precision: int, count: int) -> list[Real]:
    found: list[Real] = []
    for _ in range(count):
        found.append(rounded(value - sum(found), precision))
    return found


def positive_parts(value: Real, precision: int) -> list[Real]:
    high = mp.fadd(value, 0, prec=precision, rounding="d")
    return [high, rounded(value - high, precision)]


def odd_tail(function: Curve, high: Real, tolerance: float, cubic: Real = None) -> Fit:
    """In z = x * x, what follows x, or x + cubic * x ** 3."""
    def curve(z: Real) -> Real:
        tail = (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z
        return tail if cubic is None else (tail - cubic) / z

    power = 1.5 if cubic is None else 2.5
    return Fit(0, high ** 2, curve, lambda z: z ** power / function(mp.sqrt(z)), tolerance)


def series(function: Curve, high: Real, tolerance: float, cubic: Real, p: int) -> list[Real]:
    return parts(cubic, p, 2) + polynomial(odd_tail(function, high, tolerance, cubic), p)


def log_tail(p: int) -> list[Real]:
    if p == 53:
        return [2 * c for c in polynomial(odd_tail(mp.atanh, ATANH, 0.03), p)]
    return polynomial(Fit(mp.sqrt(0.5) - 1, mp.sqrt(2) - 1,
                          lambda f: (mp.log1p(f) - f + f * f / 2) / f ** 3,
                          lambda f: f ** 3 / mp.log1p(f), 0.12), p)


def fitted(fit: Fit) -> Callable[[int], list[Real]]:
    return lambda p: polynomial(fit, p)


EXP = mp.log(2) / 2 * 1.001
ATANH = (3 - mp.sqrt(8)) * 1.001
ANGLE = mp.pi / 4 * 1.01
THIRD = mp.mpf(1) / 3

TABLES: list[tuple[str, str, Callable[[int], list[Real]]]] = [
    ("lnOf2", "In two positive parts, so that an infinite factor gives no NaN.",
     lambda p: positive_parts(mp.log(2), p)),
    ("log10Of2", "The same.", lambda p: positive_parts(mp.log10(2), p)),
    ("log2OfE", "", lambda p: parts(1 / mp.log(2), p, 2)),
    ("log10OfE", "", lambda p: parts(1 / mp.log(10), p, 2)),
    ("halfPi", "", lambda p: parts(mp.pi / 2, p, 3)),
    ("erfSlope", "2 / sqrt(pi)", lambda p: parts(2 / mp.sqrt(mp.pi), p, 2)),
    ("expTail", "exp(r) = 1 + r + r^2 P(r)",
     fitted(Fit(-EXP, EXP, lambda r: (mp.expm1(r) - r) / r ** 2,
                lambda r: r ** 2 / mp.exp(r), 0.06))),
    ("exp2Tail", "exp2(r) = 1 + r P(r)",
     fitted(Fit(-0.5, 0.5, lambda r: (2 ** r - 1) / r, lambda r: r / 2 ** r, 0.06))),
    ("expm1Tail", "expm1(r) = r + r^2 / 2 + r^3 P(r)",
     fitted(Fit(-EXP, EXP, lambda r: (mp.expm1(r) - r - r * r / 2) / r ** 3,
                lambda r: r ** 3 / mp.expm1(r), 0.05))),
    ("sinhTail", "sinh(r) = r + r^3 P(r^2)", fitted(odd_tail(mp.sinh, EXP, 0.05))),
    ("coshTail", "cosh(r) = 1 + r^2 P(r^2)",
     fitted(Fit(0, EXP ** 2, lambda z: (mp.cosh(mp.sqrt(z)) - 1) / z, lambda z: z, 0.02))),
    ("logTail", "For float, log1p(f) = f - f^2 / 2 + f^3 P(f). For double, "
     "2 atanh(s) = 2 s + s^3 P(s^2).", log_tail),
    ("sinTail", "sin(r) = r + r^3 P(r^2)", fitted(odd_tail(mp.sin, ANGLE, 0.08))),
    ("cosTail", "cos(r) = 1 - r^2 / 2 + r^4 P(r^2)",
     fitted(Fit(0, ANGLE ** 2, lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z ** 2,
                lambda z: z ** 2 / mp.cos(mp.sqrt(z)), 0.05))),
    ("asinTail", "asin(s) = s + s^3 P(s^2)", fitted(odd_tail(mp.asin, mp.mpf(0.5), 0.05))),
    ("erfcFactor", "erfc(1 + t) = exp(-(1 + t)^2) P(t)",
     lambda p: polynomial(Fit(0, 3 if p == 24 else 5,
                              lambda t: mp.erfc(1 + t) * mp.exp((1 + t) ** 2),
                              lambda t: mp.exp(-(1 + t) ** 2), 0.04), p)),
    ("inverseCbrt", "(1 + f)^(-1/3) = P(f), to 16 bits",
     lambda p: polynomial(Fit(mp.sqrt(0.5) - 1, mp.sqrt(2) - 1, lambda f: (1 + f) ** -THIRD,
                              lambda f: (1 + f) ** THIRD, 2.0 ** (p - 16)), p)),
    ("atanhSeries", "This and the rest are for `oddSeries`.",
     lambda p: series(mp.atanh, ATANH, 2.0 ** (-10 if p == 24 else -14), THIRD, p)),
    ("sinSeries", "", lambda p: series(mp.sin, ANGLE, 0.03, -THIRD / 2, p)),
    ("atanSeries", "", lambda p: series(mp.atan, mp.mpf(1), 0.08, -THIRD, p)),
    ("erfSeries", "erf(x) / erfSlope",
     lambda p: series(lambda x: mp.erf(x) * mp.sqrt(mp.pi) / 2, mp.mpf(1), 0.06, -THIRD, p)),
]


def spelled(value: Real) -> str:
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}"


def main() -> None:
    print("// Written by tools/fit_coefficients.py. A polynomial starts with its constant term.")
    print('#pragma once\n\n#include "jit/math/term.hpp"\n\nnamespace lanewise::jit::math {\n')
    print("// NOLINTBEGIN(modernize-use-std-numbers)")
    for name, meaning, make in TABLES:
        lists = ", ".join("{" + ", ".join(map(spelled, make(p))) + "}" for p in PRECISIONS)
        print(f"/// {meaning}\n" * bool(meaning) + f"constexpr Numbers {name}{{{lists}}};\n")
    print("// NOLINTEND(modernize-use-std-numbers)\n")
    with mp.workprec(1400):
        bits = int(mp.floor(2 ** 1217 / mp.pi))
    words = ", ".join(f"{bits >> 64 * i & 2 ** 64 - 1:#018x}" for i in range(21))
    print("/// 2 / pi as an integer with this many bits after the point, from its lowest word.")
    print("constexpr int twoOverPiBits = 1216;")
    print(f"constexpr std::array<std::uint64_t, 21> twoOverPi{{{words}}};")
    print("\n} // namespace lanewise::jit::math")


if __name__ == "__main__":
    main()
