// Measures the error of the math functions of fp=portable against MPFR.
#pragma once

#include <lanewise/lanewise.hpp>

#include <span>
#include <string>
#include <vector>

namespace lanewise::bench {

struct MathFunction {
  /// As for double.
  std::string name;
  /// Where its usual arguments lie.
  double low;
  double high;
  int arity = 1;
};

std::span<const MathFunction> mathFunctions();

/// A loop over one function: `out[i] = f(x[i])`, or `f(x[i], y[i])`.
template <typename Real> using MathLoop = Function<void(long, const Real *, const Real *, Real *)>;

template <typename Real>
MathLoop<Real> compileLoop(const MathFunction &function, const Options &options);

template <typename Real> struct MathArguments {
  std::vector<Real> x;
  std::vector<Real> y;
};

/// Every pair of special values, and then `count` samples: usual ones, any bits, neighbours of the
/// points where a formula changes, and whatever else is hard for this function.
template <typename Real>
MathArguments<Real> hardArguments(const MathFunction &function, std::size_t count);

struct WorstError {
  /// In units in the last place. It is infinite for a wrong NaN, infinity or sign of zero.
  double ulps = 0;
  double x = 0;
  double y = 0;
};

template <typename Real>
WorstError worstError(const MathFunction &function, const MathArguments<Real> &arguments,
                      const Options &options);

/// Over every float, for a function of one argument. The function for double finds the worst one in
/// each block, and MPFR judges those.
WorstError worstErrorOfAllFloats(const MathFunction &function, const Options &options);

} // namespace lanewise::bench
