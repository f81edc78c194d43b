#include "bench/math/accuracy.hpp"

#include <fmt/core.h>
#include <mpfr.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <random>

namespace lanewise::bench {
namespace {

class Exact {
public:
  explicit Exact(double value = 0) {
    mpfr_init2(&number_, 128);
    mpfr_set_d(&number_, value, MPFR_RNDN);
  }
  Exact(const Exact &) = delete;
  Exact &operator=(const Exact &) = delete;
  ~Exact() { mpfr_clear(&number_); }

  mpfr_ptr get() { return &number_; }

private:
  std::remove_pointer_t<mpfr_ptr> number_{};
};

void evaluate(const std::string &name, mpfr_ptr result, double x, double y) {
  static const std::map<std::string, decltype(&mpfr_exp)> unary{
      {"exp", mpfr_exp},   {"exp2", mpfr_exp2},   {"expm1", mpfr_expm1}, {"log", mpfr_log},
      {"log2", mpfr_log2}, {"log10", mpfr_log10}, {"log1p", mpfr_log1p}, {"sin", mpfr_sin},
      {"cos", mpfr_cos},   {"tan", mpfr_tan},     {"asin", mpfr_asin},   {"acos", mpfr_acos},
      {"atan", mpfr_atan}, {"sinh", mpfr_sinh},   {"cosh", mpfr_cosh},   {"tanh", mpfr_tanh},
      {"erf", mpfr_erf},   {"cbrt", mpfr_cbrt}};
  static const std::map<std::string, decltype(&mpfr_pow)> binary{
      {"pow", mpfr_pow}, {"atan2", mpfr_atan2}, {"hypot", mpfr_hypot}};
  if (unary.contains(name))
    unary.at(name)(result, Exact(x).get(), MPFR_RNDN);
  else
    binary.at(name)(result, Exact(x).get(), Exact(y).get(), MPFR_RNDN);
}

template <typename Real> double errorOf(const std::string &name, Real x, Real y, Real got) {
  using Limits = std::numeric_limits<Real>;
  Exact right;
  evaluate(name, right.get(), x, y);
  if (mpfr_nan_p(right.get()) || std::isnan(got))
    return mpfr_nan_p(right.get()) && std::isnan(got) ? 0 : INFINITY;
  if (std::signbit(got) != static_cast<bool>(mpfr_signbit(right.get())))
    return INFINITY;
  if (mpfr_zero_p(right.get()))
    return got == 0 ? 0 : INFINITY;
  if (mpfr_inf_p(right.get()) || mpfr_get_exp(right.get()) > Limits::max_exponent)
    return std::isinf(got) ? 0 : INFINITY;
  const long unit =
      std::max<long>(mpfr_get_exp(right.get()), Limits::min_exponent) - Limits::digits;
  // Infinity stands for the number after the largest.
  Exact error(got);
  if (std::isinf(got))
    mpfr_set_si_2exp(error.get(), got < 0 ? -1 : 1, Limits::max_exponent, MPFR_RNDN);
  mpfr_sub(error.get(), error.get(), right.get(), MPFR_RNDN);
  mpfr_mul_2si(error.get(), error.get(), -unit, MPFR_RNDN);
  return std::abs(mpfr_get_d(error.get(), MPFR_RNDN));
}

template <typename Real> class Sampler {
public:
  explicit Sampler(const MathFunction &function) : function_(function) {}

  Real any() {
    switch (random_() % 8) {
    case 0:
      return std::bit_cast<Real>(static_cast<Bits>(random_()));
    case 1:
      return std::exp2(between(-60, 45)) * sign();
    case 2:
      return between(-1.1, 1.1) * logOfLargest;
    case 3:
      return nudged(landmark() * sign());
    case 4:
      return between(-1.6, 1.6);
    default:
      return between(function_.low, function_.high);
    }
  }

  Real partnerOf(Real x) {
    const auto kind = random_() % 4;
    if (kind == 0)
      return any();
    if (function_.name != "pow")
      return x * std::exp2(kind == 1 ? between(-30, 30) : between(-2, 2)) * sign();
    const Real y = between(-1.2, 1.05) * logOfLargest / std::log(std::abs(x));
    return kind == 1 ? std::round(y) : y;
  }

private:
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  static constexpr double logOfLargest =
      std::numeric_limits<Real>::max_exponent * std::numbers::ln2;

  double between(double low, double high) {
    return low + (high - low) * std::ldexp(random_() >> 11, -53);
  }
  double sign() { return random_() % 2 ? 1 : -1; }
  double landmark() {
    const double count = std::ceil(std::exp2(between(-1, random_() % 2 ? 4 : 44)));
    const std::array marks{count * std::numbers::pi / 4, count * std::numbers::ln2 / 2, count / 2,
                           std::numbers::sqrt2 / count, std::numbers::sqrt2 / count - 1};
    return marks[random_() % marks.size()];
  }
  Real nudged(Real x) {
    const Bits steps = random_() % (Bits{2} << random_() % (std::numeric_limits<Real>::digits - 4));
    return std::bit_cast<Real>(std::bit_cast<Bits>(x) + (random_() % 2 ? steps : -steps));
  }

  const MathFunction &function_;
  std::mt19937_64 random_{1}; // NOLINT(bugprone-random-generator-seed)
};

constexpr const char *screen = R"(
#include <math.h>
#include <stdint.h>
#include <string.h>
uint32_t worst(uint32_t first, uint32_t count) {
  uint64_t most = 0;
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t bits = first + i;
    float x;
    memcpy(&x, &bits, 4);
    const double got = SINGLE(x), right = WIDE(x);
    uint64_t power;
    memcpy(&power, &right, 8);
    power = power >> 52 & 2047;
    power = (2046 + 23 - (power < 897 ? 897 : power)) << 52;
    double scale;
    memcpy(&scale, &power, 8);
    double error = fabs(got - right) * scale;
    if ((got != got && right != right) || (isinf(got) && got == (float)right))
      error = 0;
    else if (!(error < 1000) || !signbit(got) != !signbit(right))
      error = 1000;
    uint64_t key;
    memcpy(&key, &error, 8);
    key = key >> 16 << 16 | i;
    most = key > most ? key : most;
  }
  return first + (most & 65535);
})";

} // namespace

std::span<const MathFunction> mathFunctions() {
  static const std::vector<MathFunction> functions{
      {"exp", -10, 10},     {"exp2", -10, 10},   {"expm1", -3, 3},    {"log", 0.01, 10},
      {"log2", 0.01, 10},   {"log10", 0.01, 10}, {"log1p", -0.9, 3},  {"pow", 0.01, 4, 2},
      {"sin", -10, 10},     {"cos", -10, 10},    {"tan", -10, 10},    {"asin", -1, 1},
      {"acos", -1, 1},      {"atan", -4, 4},     {"atan2", -4, 4, 2}, {"sinh", -5, 5},
      {"cosh", -5, 5},      {"tanh", -4, 4},     {"erf", -4, 4},      {"cbrt", -10, 10},
      {"hypot", -10, 10, 2}};
  return functions;
}

template <typename Real>
MathLoop<Real> compileLoop(const MathFunction &function, const Options &options) {
  constexpr bool isFloat = sizeof(Real) == 4;
  const std::string source =
      fmt::format("#include <math.h>\n"
                  "void f(long n, const {0} *x, const {0} *y, {0} *restrict out) {{\n"
                  "  for (long i = 0; i < n; i++) out[i] = {1}{2}(x[i]{3});\n"
                  "}}",
                  isFloat ? "float" : "double", function.name, isFloat ? "f" : "",
                  function.arity == 2 ? ", y[i]" : "");
  return Engine()
      .compile(source, options)
      .function<void(long, const Real *, const Real *, Real *)>("f");
}

template <typename Real>
MathArguments<Real> hardArguments(const MathFunction &function, std::size_t count) {
  using Limits = std::numeric_limits<Real>;
  // The last is the double that is nearest to a multiple of pi / 2.
  const std::array<double, 17> sizes{0,
                                     Limits::denorm_min(),
                                     Limits::min(),
                                     0x1p-30,
                                     0.5,
                                     1,
                                     1.5,
                                     2,
                                     3,
                                     10,
                                     1000,
                                     0x1p23 + 1,
                                     0x1p52 + 1,
                                     Limits::max(),
                                     INFINITY,
                                     NAN,
                                     0x1.6ac5b262ca1ffp849};
  std::vector<Real> specials;
  for (const double size : sizes)
    if (!std::isfinite(size) || size <= Limits::max())
      specials.insert(specials.end(), {static_cast<Real>(size), static_cast<Real>(-size)});
  MathArguments<Real> arguments;
  for (const Real y : std::span(specials).first(function.arity == 2 ? specials.size() : 1)) {
    arguments.x.insert(arguments.x.end(), specials.begin(), specials.end());
    arguments.y.resize(arguments.x.size(), y);
  }
  for (Sampler<Real> sampler(function); count > 0; --count) {
    arguments.x.push_back(sampler.any());
    arguments.y.push_back(function.arity == 2 ? sampler.partnerOf(arguments.x.back()) : 0);
  }
  // C leaves signalling NaNs open.
  for (std::vector<Real> *values : {&arguments.x, &arguments.y})
    std::ranges::replace_if(*values, [](Real value) { return std::isnan(value); }, NAN);
  return arguments;
}

template <typename Real>
WorstError worstError(const MathFunction &function, const MathArguments<Real> &arguments,
                      const Options &options) {
  const auto &[x, y] = arguments;
  std::vector<Real> results(x.size());
  compileLoop<Real>(function, options)(x.size(), x.data(), y.data(), results.data());
  WorstError worst;
  for (std::size_t i = 0; i < x.size(); ++i)
    if (const double error = errorOf(function.name, x[i], y[i], results[i]); error > worst.ulps)
      worst = {error, x[i], y[i]};
  return worst;
}

WorstError worstErrorOfAllFloats(const MathFunction &function, const Options &options) {
  Options named = options;
  named.set("define", "SINGLE=" + function.name + "f").set("define", "WIDE=" + function.name);
  const auto worstOf = Engine()
                           .compile(screen, named)
                           .function<std::uint32_t(std::uint32_t, std::uint32_t)>("worst");
  constexpr std::uint32_t block = 1 << 16;
  MathArguments<float> suspects{{}, std::vector<float>(block)};
  for (std::uint32_t index = 0; index < block; ++index)
    suspects.x.push_back(std::bit_cast<float>(worstOf(index * block, block)));
  return worstError(function, suspects, options);
}

template MathLoop<float> compileLoop(const MathFunction &, const Options &);
template MathLoop<double> compileLoop(const MathFunction &, const Options &);
template MathArguments<float> hardArguments(const MathFunction &, std::size_t);
template MathArguments<double> hardArguments(const MathFunction &, std::size_t);
template WorstError worstError(const MathFunction &, const MathArguments<float> &, const Options &);
template WorstError worstError(const MathFunction &, const MathArguments<double> &,
                               const Options &);

} // namespace lanewise::bench
