// Under fp=portable, math functions are accurate and have the same bits in every build.
#include "bench/math/accuracy.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <complex>

namespace lanewise {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

Options portable(Options options = {}) { return options.set("fp", "portable"); }

std::vector<Options> everyBuild() {
  return {portable(), portable({{"cpu", "x86-64"}}),
          portable({{"cpu", "x86-64-v3"}, {"width", "2"}}), portable({{"vectorizer", "llvm"}}),
          portable({{"optimize", "off"}})};
}

Module compile(const std::string &source, const Options &options = portable()) {
  return Engine().compile("#define _GNU_SOURCE\n#include <math.h>\n" + source, options);
}

std::uint64_t bitsOf(double value) {
  return std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value);
}

/// A hash of the bits of all results.
template <typename Real>
std::uint64_t digestOf(const bench::MathFunction &function,
                       const bench::MathArguments<Real> &arguments, const Options &options) {
  std::vector<Real> results(arguments.x.size());
  bench::compileLoop<Real>(function, options)(results.size(), arguments.x.data(),
                                              arguments.y.data(), results.data());
  std::uint64_t digest = 0;
  for (const Real result : results)
    digest = std::rotl(digest * 0x9e3779b97f4a7c15, 29) ^ bitsOf(result);
  return digest;
}

template <typename Real> void checkFunction(const bench::MathFunction &function) {
  const auto arguments = bench::hardArguments<Real>(function, 5000);
  const bench::WorstError worst = bench::worstError(function, arguments, portable());
  EXPECT_LT(worst.ulps, 1) << fmt::format("{} at {:a}, {:a}", function.name, worst.x, worst.y);
  const std::uint64_t digest = digestOf(function, arguments, portable({{"vectorizer", "none"}}));
  for (const Options &options : everyBuild())
    EXPECT_EQ(digestOf(function, arguments, options), digest) << function.name;
}

TEST(PortableFloats, FloatFunctionsAreWithinOneUlpAndAlikeInEveryBuild) {
  for (const bench::MathFunction &function : bench::mathFunctions())
    checkFunction<float>(function);
}

TEST(PortableFloats, DoubleFunctionsAreWithinOneUlpAndAlikeInEveryBuild) {
  for (const bench::MathFunction &function : bench::mathFunctions())
    checkFunction<double>(function);
}

TEST(PortableFloats, TheMeasureOfErrorNoticesAWrongFunction) {
  const bench::MathFunction &exp = bench::mathFunctions().front();
  const Options wrong = portable({{"define", "expf=exp2f"}});
  EXPECT_GT(bench::worstError(exp, bench::hardArguments<float>(exp, 100), wrong).ulps, 1000);
}

TEST(PortableFloats, EveryFunctionIsVectorCodeThatNeedsNoLibrary) {
  for (const bench::MathFunction &function : bench::mathFunctions())
    for (const auto &[name, value] :
         {std::pair{"cpu", "x86-64-v3"}, {"cpu", "znver4"}, {"target", "aarch64"}}) {
      const Emission emission =
          Engine().emit(fmt::format("#include <math.h>\nvoid f(long n, float *x) {{ for (long i = "
                                    "0; i < n; i++) x[i] = {}f(x[i]{}); }}",
                                    function.name, function.arity == 2 ? ", x[i + 100]" : ""),
                        Format::Ir, portable({{name, value}}));
      EXPECT_THAT(emission.report.loops.at(0).techniques, testing::Contains("vector math"))
          << function.name << " for " << value;
      EXPECT_THAT(emission.code, Not(ContainsRegex("declare [^@]*@([^l]|l[^l])")));
    }
}

TEST(PortableFloats, EverySpellingOfACallHasTheSameBits) {
  const Module module = compile(R"(
    typedef float Pair __attribute__((vector_size(8)));
    float plain(float x) { return sinf(x); }
    float both(float x) { float s, c; sincosf(x, &s, &c); return s; }
    float pointer(float x) { float (*volatile f)(float) = sinf; return f(x); }
    float vector(float x) { return __builtin_elementwise_sin((Pair){1, x})[1]; }
    float fenced(float x) {
      #pragma STDC FENV_ACCESS ON
      return sinf(x);
    })");
  int unlikeGlibc = 0;
  for (int i = 1; i < 1000; ++i) {
    const float x = 0.01F * i;
    const float right = module.function<float(float)>("plain")(x);
    unlikeGlibc += right != std::sin(x);
    for (const char *name : {"both", "pointer", "vector", "fenced"})
      ASSERT_EQ(module.function<float(float)>(name)(x), right) << name;
  }
  EXPECT_GT(unlikeGlibc, 0);
}

TEST(PortableFloats, ConstantArgumentsChangeNoBits) {
  std::string source = "void f(double *out) { volatile double x, y;\n";
  int count = 0;
  for (const bench::MathFunction &function : bench::mathFunctions())
    for (const char *x : {"0.3", "0.77", "-0.0", "3.1e20"}) {
      const bool isBinary = function.arity == 2;
      source += fmt::format("x = {1}; y = 2; *out++ = {0}({1}{2}); *out++ = {0}(x{3});\n",
                            function.name, x, isBinary ? ", 2" : "", isBinary ? ", y" : "");
      count += 2;
    }
  std::vector<double> out(count);
  compile(source + "}").function<void(double *)>("f")(out.data());
  for (int at = 0; at < count; at += 2)
    EXPECT_EQ(bitsOf(out[at]), bitsOf(out[at + 1])) << bench::mathFunctions()[at / 8].name;
}

TEST(PortableFloats, ExactResultsAreExact) {
  const Module module = compile(R"(
    int wrong(void) {
      int count = 0;
      double power = 1;
      for (int i = 0; i <= 22; power *= 10, i++)
        count += (pow(10, i) != power) + (log10(power) != i) + (cbrt(i * i * i) != i) +
                 (hypot(3 * i, 4 * i) != 5 * i) + (powf(i, 3) != i * i * i);
      for (int i = -1074; i < 1024; i++)
        count += (exp2(i) != ldexp(1, i)) + (log2(ldexp(1, i)) != i) + (pow(2, i) != ldexp(1, i));
      return count;
    })");
  EXPECT_EQ(module.function<int()>("wrong")(), 0);
}

TEST(PortableFloats, OnlyFmaIsFused) {
  for (const Options &options : everyBuild()) {
    const Module module = compile(R"(
      float plain(float x) { return x * x - 1; }
      float fused(float x) { return fmaf(x, x, -1); }
      float asked(float x) {
        #pragma clang fp contract(fast) reassociate(on)
        return x * x - 1;
      })",
                                  options);
    constexpr float x = 1 + 0x1p-13F;
    EXPECT_EQ(module.function<float(float)>("plain")(x), 0x1p-12F);
    EXPECT_EQ(module.function<float(float)>("asked")(x), 0x1p-12F);
    EXPECT_EQ(module.function<float(float)>("fused")(x), 0x1p-12F + 0x1p-26F);
  }
}

TEST(PortableFloats, ANegativeZeroIsTheLesser) {
  for (const Options &options : everyBuild()) {
    const Module module = compile("float least(float x, float y) { return fminf(x, y); }\n"
                                  "float most(float x, float y) { return fmaxf(x, y); }",
                                  options);
    for (const float zero : {0.0F, -0.0F}) {
      EXPECT_TRUE(std::signbit(module.function<float(float, float)>("least")(zero, -zero)));
      EXPECT_FALSE(std::signbit(module.function<float(float, float)>("most")(zero, -zero)));
    }
  }
}

TEST(PortableFloats, ComplexArithmeticKeepsTheRulesOfC) {
  using Complex = std::complex<double>;
  const std::string source = R"(
    void f(const double *in, double *out) {
      const double _Complex *z = (const double _Complex *)in;
      ((double _Complex *)out)[0] = z[0] * z[1];
      ((double _Complex *)out)[1] = z[0] / z[1];
    })";
  const auto f = compile(source).function<void(const double *, double *)>("f");
  const auto results = [&](Complex x, Complex y) {
    const std::array in{x.real(), x.imag(), y.real(), y.imag()};
    std::array<double, 4> out{};
    f(in.data(), out.data());
    return std::pair(Complex(out[0], out[1]), Complex(out[2], out[3]));
  };
  const auto isInfinite = [](Complex z) { return std::isinf(z.real()) || std::isinf(z.imag()); };
  for (const double scale : {1.0, 0x1p1019, 0x1p-1070})
    EXPECT_EQ(results(Complex(-5, 10) * scale, Complex(3, 4) * scale).second, Complex(1, 2));
  EXPECT_TRUE(isInfinite(results({INFINITY, NAN}, {1, 1}).first));
  EXPECT_TRUE(isInfinite(results({INFINITY, NAN}, {1, 1}).second));
  EXPECT_TRUE(isInfinite(results({1, 1}, {0, 0}).second));
  EXPECT_EQ(results({1, 1}, {INFINITY, INFINITY}).second, Complex());
  EXPECT_TRUE(std::isnan(results({NAN, 1}, {1, 1}).first.real()));
  EXPECT_THAT(Engine().emit(source, Format::Ir, portable()).code,
              Not(ContainsRegex("declare [^@]*@__")));
}

TEST(PortableFloats, RefusesWhatDependsOnTheMachine) {
  for (const auto &[expression, named] : {std::pair{"tgamma(x)", "tgamma in 'f' on line 3"},
                                          {"asinhf(x)", "asinhf"},
                                          {"__builtin_powi(x, x)", "powi"},
                                          {"x * 1.1L", "long double"},
                                          {"__builtin_ia32_rsqrtps((V){x})[0]", "rsqrt"}}) {
    const std::string source = fmt::format(
        "typedef float V __attribute__((vector_size(16))); double f(double x) {{ return {}; }}",
        expression);
    EXPECT_THAT([&] { compile(source); },
                ThrowsMessage<Error>(AllOf(HasSubstr(named), HasSubstr("fp=strict"))));
    EXPECT_NO_THROW(compile(source, {}));
  }
}

} // namespace
} // namespace lanewise
