// Vector code raises the float flags of the source, and no others.
#include <lanewise/lanewise.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cfenv>
#include <cmath>

namespace lanewise {
namespace {

using testing::HasSubstr;

constexpr int watched = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW;
constexpr int room = 1024;

/// Every third element is one that the kernels avoid.
struct Data {
  /// From `exit` on, `e` holds -1 and then numbers that nothing must touch.
  explicit Data(int exit) {
    constexpr std::array junk{NAN, 0.0F, 3e30F, -INFINITY, 1e-30F};
    for (int i = 0; i < room; ++i) {
      const bool isBad = i % 3 == 1;
      k[i] = isBad ? 0 : 1 + i % 7;
      p[i] = static_cast<float>(1 + i % 9);
      z[i] = static_cast<float>(k[i]);
      w[i] = isBad ? 3e30F : p[i];
      m[i] = isBad ? NAN : p[i];
      e[i] = i > exit ? junk[i % junk.size()] : p[i];
    }
    e[exit] = -1;
    y = e;
  }

  std::array<int, room> k{}, q{};
  std::array<float, room> p{}, z{}, w{}, m{}, e{}, y{};
  float result = 0;
};

using Kernel = float(int, float, const int *, const float *, const float *, const float *,
                     const float *, const float *, float *, int *);

std::string sourceOf(std::string_view body) {
  return fmt::format(
      "#include <math.h>\n"
      "#define EACH for (int i = 0; i < n; i++)\n"
      "#define ALL(count) _Pragma(\"unroll\") for (int i = 0; i < count; i++)\n"
      "#define IN const float *restrict\n"
      "float f(int n, float inf, const int *restrict k, IN p, IN z, IN w, IN m, IN e,\n"
      "        float *restrict y, int *restrict q) {{ float s = 0; {} return s; }}",
      body);
}

struct Case {
  const char *name;
  const char *body;
  /// What the source raises, of the watched flags.
  int flags = 0;
  const char *fp = "strict";
};

void PrintTo(const Case &subject, std::ostream *out) { *out << subject.name; }

int flagsOfRun(Kernel *kernel, int n, Data &data, int traps = 0) {
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(traps);
  data.result = kernel(n, INFINITY, data.k.data(), data.p.data(), data.z.data(), data.w.data(),
                       data.m.data(), data.e.data(), data.y.data(), data.q.data());
  fedisableexcept(traps);
  return std::fetestexcept(FE_ALL_EXCEPT);
}

std::vector<const char *> cpus() {
  std::vector names{"x86-64", "x86-64-v2"};
  if (__builtin_cpu_supports("avx2"))
    names.push_back("x86-64-v3");
  if (__builtin_cpu_supports("avx512vl"))
    names.push_back("x86-64-v4");
  return names;
}

/// Runs the case with traps off, and then with those on that must not fire.
void check(const Case &subject, const Module &module, const Module &scalar, int n, int looked) {
  SCOPED_TRACE(fmt::format("n={}", n));
  const int exit = n - 1 - n / 4;
  Data expected(exit);
  flagsOfRun(scalar.function<Kernel>("f").pointer(), n, expected);
  for (const int traps : {0, looked & ~subject.flags}) {
    Data data(exit);
    ASSERT_EQ(flagsOfRun(module.function<Kernel>("f").pointer(), n, data, traps) & looked,
              subject.flags);
    EXPECT_EQ(data.q, expected.q);
    const float error = subject.fp == std::string_view("strict") ? 0 : 1e-3F;
    EXPECT_THAT(data.y, testing::Pointwise(testing::NanSensitiveFloatNear(error), expected.y));
    EXPECT_THAT(data.result, testing::NanSensitiveFloatNear(expected.result, error));
  }
}

void checkLoop(const Case &subject, int looked) {
  struct Plan {
    int width;
    int interleave;
    const char *tail;
  };
  const std::string source = sourceOf(subject.body);
  for (const char *cpu : cpus()) {
    const Engine engine({{"cpu", cpu}, {"fp", subject.fp}});
    const Module scalar = engine.compile(source, {{"vectorizer", "none"}});
    for (const Plan plan : {Plan{2, 1, "masked"}, Plan{4, 2, "scalar"}, Plan{8, 2, "masked"}}) {
      SCOPED_TRACE(fmt::format("cpu={} width={} tail={}", cpu, plan.width, plan.tail));
      const Module module = engine.compile(source, {{"width", std::to_string(plan.width)},
                                                    {"interleave", std::to_string(plan.interleave)},
                                                    {"tail", plan.tail}});
      ASSERT_THAT(module.report().loops,
                  testing::Contains(testing::Field(&LoopReport::width, testing::Gt(1U))));
      for (const int n : {5, 8, 19, 64, 77})
        check(subject, module, scalar, n, looked);
    }
  }
}

constexpr auto floatLoops = std::to_array<Case>({
    {"GuardedDivision", "EACH if (z[i] != 0) y[i] = p[i] / z[i];"},
    {"RangeWithoutDivision", "EACH y[i] = i < k[0] ? 1 / z[i] : p[i];"},
    {"BorderWithoutDivision", "EACH y[i] = i == 1 ? p[i] : p[(i + 1) % n] / (i - 1);"},
    {"RerolledDivision", "EACH for (int j = 2 * i; j < 2 * i + 2; j++) if (k[j]) y[j] = 1 / z[j];"},
    {"ForwardedDivision", "EACH y[i + 6] = k[i] ? q[i] / z[i] + y[i] : y[i];"},
    {"ChosenDivision", "EACH y[i] = z[i] != 0 ? 3 / z[i] : 0;"},
    {"ChosenRoot", "EACH { float x = p[i] - 5; y[i] = x >= 0 ? sqrtf(x) : 0; }"},
    {"ChosenConversion", "EACH q[i] = w[i] < 1e9f ? (int)w[i] : 0;"},
    {"ChosenNarrowing", "EACH { double x = (double)w[i] * w[i]; y[i] = x < 1e30 ? x : 0; }"},
    {"ChosenProduct", "EACH y[i] = w[i] < 1e9f ? w[i] * w[i] + 1 : 0;"},
    {"ChosenUnderflow", "EACH { float x = 1 / w[i]; y[i] = x > 1e-9f ? x * x : 0; }"},
    {"ChosenDivisor", "EACH y[i] = 2 / (k[i] ? z[i] + z[i] : 1);"},
    {"ChosenIntegerDivisor", "EACH y[i] = 2.0f / (z[i] != 0 ? k[i] : 1);"},
    {"ConversionOfChoice", "EACH { float x = k[i] ? p[i] / z[i] : 0; q[i] = x; }"},
    {"ComparisonOfChoice", "EACH { float x = k[i] ? p[i] / z[i] : 0; q[i] = x > 1; }"},
    {"BothArms", "EACH { float x = p[i] - 5; y[i] = x > 0 ? sqrtf(x) : sqrtf(-x) + 1; }"},
    {"NestedConditions",
     "EACH { float x = p[i] - 5; y[i] = z[i] != 0 ? (x > 0 ? sqrtf(x) / z[i] : 1 / z[i]) : x; }"},
    {"ShortCircuit", "EACH q[i] = z[i] != 0 && 3 / z[i] > 1;"},
    {"ShortCircuitOr", "EACH q[i] = z[i] == 0 || 3 / z[i] > 1;"},
    {"SameQuotientTwice", "EACH { float x = z[i]; if (k[i] > 4) y[i] = 1 / x;"
                          "       if (k[i] & 1) q[i] = 9 * (1 / x); }"},
    {"NarrowUseThenWide", "EACH { float x = p[i] / 3; if (k[i]) y[i] = x * x; q[i] = x; }"},
    {"ComparisonOfNan", "EACH { float x = m[i]; y[i] = x; if (k[i]) q[i] = x > 3; }"},
    {"GuardedIndex", "EACH if (w[i] < 100) y[i] = p[(int)w[i]];"},
    {"GuardedIntegerDivision", "EACH { y[i] = p[i] * 2; if (k[i]) q[i] = 1000 / k[i]; }"},
    {"TailOfDivision", "EACH y[i] = z[i] / p[i];"},
    {"TailOfInfinity", "EACH y[i] = inf * p[i];"},
    {"TailOfRoot", "EACH y[i] = sqrtf(p[i] - 1);"},
    {"TailOfCounter", "EACH y[i] = 1.0f / (n - i);"},
    {"TailOfReversal", "EACH y[i] = z[n - i] / p[n - i];"},
    {"Unsigned", "EACH q[i] = (unsigned)(p[i] * 4e8f);"},
    {"UnsignedOfDouble", "EACH q[i] = (unsigned)(p[i] * 4e8);"},
    {"RowsWithGap", "EACH { y[3 * i] = 1 / z[3 * i]; y[3 * i + 2] = 2 / z[3 * i + 2]; }"},
    {"GuardedRows",
     "EACH if (z[i] != 0) { y[2 * i] = p[2 * i] / z[i]; y[2 * i + 1] = p[2 * i + 1] / z[i]; }"},
    {"ChoiceInRows", "EACH { float a = z[2 * i], b = z[2 * i + 1];"
                     "       y[2 * i] = a != 0 ? 1 / a : 0; y[2 * i + 1] = b != 0 ? 1 / b : 0; }"},
    {"QuotientInLoopAndBeside", "EACH if (k[i] > 4) { float x = 1 / z[i];"
                                "  for (int j = 0; j < k[i]; j++) x += p[j];"
                                "  y[i] = x; } else { y[i] = k[i] & 1 ? 1 / z[i] : 2; }"},
    {"UnlikeFields", "EACH { y[3 * i] = 1 / z[3 * i]; y[3 * i + 1] = z[3 * i + 1] + 1;"
                     "       y[3 * i + 2] = 2 / z[3 * i + 2]; }"},
    {"AlternateFields", "EACH { y[2 * i] = p[2 * i] * inf + inf;"
                        "       y[2 * i + 1] = p[2 * i + 1] * -inf - inf; }"},
    {"SleepingLanes", "EACH { float x = p[i] + 1; int t = 0;"
                      "       while (x < 1e4f && t < k[i] * 9) x = x * x, t++;"
                      "       q[i] = t; }"},
    {"SlowestLane", "EACH { float x = 1 + p[i] * p[i] * p[i] * 1e-5f;"
                    "       do x *= x; while (x < 1e18f);"
                    "       y[i] = x; }"},
    {"BreakAheadOfDivision",
     "EACH { float x = p[i], r = 0;"
     "       for (int j = 0; j < n; j++) { if (--x == 0) break; r += 1 / x; }"
     "       y[i] = r; }"},
    {"BreakAheadOfProduct",
     "EACH { float x = p[i] + 1; int t = 0;"
     "       for (; t < n && x < 1e20f; t++) x = x * x * x * 0.1f + x;"
     "       q[i] = t; }",
     FE_OVERFLOW},
    {"LeavingLaneOverflows", "EACH { float x = w[i]; int t = 0;"
                             "       for (; t < n && x < 1e9f; t++) x = x * x + 1;"
                             "       q[i] = t; }"},
    {"GuardedInnerLoop", "EACH if (z[i] != 0) { float r = 1;"
                         "  for (int j = 0; j < n; j++) r = r * 0.5f + p[j] / z[i];"
                         "  y[i] = r; }"},
    {"UniformCondition", "EACH { float r = 0;"
                         "  for (int j = 0; j < n; j++) if (k[j]) r += p[j] / z[j] * p[i];"
                         "  y[i] = r; }"},
    {"ValueOfInnerAndOuterLoop", "EACH { float x = 1 / p[i], r = 0; int t = k[i];"
                                 "  while (t-- > 0) r = r * x + 1;"
                                 "  y[i] = r + x; }"},
    {"SerialSum", "EACH if (z[i] != 0) s += 1 / z[i];"},
    {"SerialProduct", "s = 1; EACH { float x = w[i]; s = x < 1e9f ? s / x + 1e9f : s * 0.5f; }"},
    {"SerialCondition", "EACH s = s == 0 ? 1 / z[i] : s > 0 ? -1 : 0;"},
    {"ThreeWaysOnCycle", "EACH { float x = w[i]; if (x < 1e9f) s += k[i] & 1 ? x * x : p[i];"
                         "       else s = s > 9 ? sqrtf(p[i]) : s + 1; }"},
    {"Minimum", "s = 99; EACH { float x = m[i]; y[i] = x; if (k[i] && x < s) s = x; }"},
    {"ValueAtMaximum", "int most = 0; EACH if (k[i] > most) { most = k[i]; s = 1 / z[i]; }"},
    {"Search", "EACH if (e[i] < 0) return i;"},
    {"SearchOfDoubles", "EACH if (!(e[i] >= 0.1)) return i;"},
    {"NegatesAheadOfExit", "EACH { if (y[i] <= -p[i] || y[i] < 0) break; y[i] = -y[i] * 3; }"},
    {"SearchByQuotient", "EACH if (1 / e[i] < 0) return i;"},
    {"StoresAheadOfExit", "EACH { if (e[i] * e[i] * e[i] < 0) break; y[i] = sqrtf(e[i]); }"},
    {"InPlaceAheadOfExit", "EACH { if (y[i] * y[i] * y[i] < 0) break; y[i] = y[i] + 1; }"},
    {"WorkAfterExit", "EACH { if (e[i] == -1) break; y[i] = 1 / e[i]; }"},
    {"RelaxedSum", "EACH s += z[i] != 0 ? 1 / z[i] : 0;", 0, "relaxed"},
    {"RelaxedProduct", "s = 1; EACH if (w[i] < 2) s *= w[i];", 0, "relaxed"},
    {"RelaxedScan", "EACH { if (z[i] != 0) s += 1 / z[i]; y[i] = s; }", 0, "relaxed"},
    {"ChosenLogarithm", "EACH y[i] = z[i] > 0 ? logf(z[i]) : 0;", 0, "relaxed"},
    {"GuardedAcosh", "EACH if (z[i] > 0) y[i] = acoshf(z[i] + 1);", 0, "relaxed"},
    {"ReplicatedLogarithm", "EACH if (z[i] > 0) y[i] = logf(z[i]);"},
    {"RealDivisionByZero", "EACH if (p[i] > 1) y[i] = p[i] / z[i];", FE_DIVBYZERO},
    {"RealOverflow", "EACH y[i] = k[i] < 3 ? w[i] * w[i] : 0;", FE_OVERFLOW},
    {"RealInvalid", "EACH y[i] = sqrtf(z[i] - 1);", FE_INVALID},
    {"RealBesideIntegerDivision", "EACH { y[i] = 1 / z[i]; q[i] = 99 / (k[i] + 1); }",
     FE_DIVBYZERO},
    {"RealAheadOfExit", "EACH if (e[i] / z[i] < 0) return i;", FE_DIVBYZERO},
    {"RealInPlace", "EACH { if (y[i] / z[i] < 0) break; y[i] = y[i] + 1; }", FE_DIVBYZERO},
    {"RealInInnerLoop",
     "EACH { float x = w[i]; int t = k[i]; do x *= x; while (t-- > 6); y[i] = x; }", FE_OVERFLOW},
});

constexpr auto integerLoops = std::to_array<Case>({
    {"Division", "EACH q[i] = (i + 100) / (k[i] + 3);"},
    {"GuardedRemainder", "EACH if (k[i]) q[i] = (unsigned)~i % k[i];"},
    {"NarrowDivision", "EACH q[i] = (short)(i * 77) / (short)(k[i] + 3);"},
    {"SumOfQuotients", "int t = 0; EACH t += 1000 / (k[i] + 3); *q = t;"},
    {"DivisionAheadOfExit", "EACH if (100 % (k[i] - k[i + 1] + 20) == 9) { *q = i; break; }"},
    {"DivisionInInnerLoop", "EACH { int a = 1000 + i, b = k[i] + 1;"
                            "  while (b) { int r = a % b; a = b; b = r; } q[i] = a; }"},
    {"Shift", "EACH q[i] = (unsigned)i << (31 - k[i]);"},
    {"GuardedShift", "EACH { int t = 40 - 9 * k[i]; q[i] = t >= 0 && t < 32 ? 3u << t : 0; }"},
    {"NarrowShift", "EACH { short t = k[i] - 1; ((short *)q)[i] = t >= 0 ? i << (t & 15) : 0; }"},
    {"Rotation", "EACH q[i] = __builtin_rotateleft32(i * 77777, 31 - k[i]);"},
    {"RotationRight", "EACH q[i] = __builtin_rotateright32(i * 77777, k[i]);"},
    {"BitCounts", "EACH q[i] = __builtin_clz(~k[i] >> 1 & 0x7fffffff) + __builtin_ctz(~k[i]);"},
});

constexpr auto blocks = std::to_array<Case>({
    {"TwoQuotients", "ALL(2) y[i] = z[i] / p[i];"},
    {"ThreeQuotients", "ALL(3) y[i] = z[i] / p[i];"},
    {"SevenQuotients", "ALL(7) y[i] = z[i] / p[i];"},
    {"ThreeRoots", "ALL(3) y[i] = sqrtf(p[i] - 1) / (i + 3);"},
    {"ThreeInfinities", "ALL(3) y[i] = inf * p[i] + p[i + 4];"},
    {"ThreeDoubles", "ALL(3) y[i] = sqrt(z[i] / (p[i] + 0.1 * p[i]));"},
    {"ChosenQuotients", "ALL(8) y[i] = z[i] != 0 ? 3 / z[i] : 0;"},
    {"NestedChoices", "ALL(8) { float x = w[i]; y[i] = x < 1e9f ? (x > 4 ? x * x : x) : 0; }"},
    {"ChosenConversions", "ALL(8) q[i] = w[i] < 1e9f ? (int)w[i] : 0;"},
    {"SumsAndDifferences", "ALL(8) { float a = p[i] * inf, b = (i & 2 ? -inf : inf) * p[i + 8];"
                           "         y[i] = i & 2 ? a - b : a + b; }"},
    {"DifferencesAndSums", "ALL(2) { float a = p[i] * inf, b = (i & 1 ? inf : -inf) * p[i + 8];"
                           "         y[i] = i & 1 ? a + b : a - b; }"},
    {"ProductsAndQuotients", "ALL(4) y[i] = sqrtf(i % 3 == 1 ? p[i] * z[i] : p[i] / z[i]);"},
    {"RealDivisionByZero", "ALL(3) y[i] = p[i] / z[i];", FE_DIVBYZERO},
});

class FloatLoop : public testing::TestWithParam<Case> {};
class IntegerLoop : public testing::TestWithParam<Case> {};
class Block : public testing::TestWithParam<Case> {};

TEST_P(FloatLoop, RaisesTheFlagsOfTheSource) { checkLoop(GetParam(), watched); }

TEST_P(IntegerLoop, RaisesNoFlag) { checkLoop(GetParam(), FE_ALL_EXCEPT); }

TEST_P(Block, RaisesTheFlagsOfTheSource) {
  const std::string source = sourceOf(GetParam().body);
  for (const char *cpu : cpus()) {
    SCOPED_TRACE(cpu);
    const Engine engine({{"cpu", cpu}});
    const Module module = engine.compile(source);
    if (cpu == std::string_view("x86-64-v3"))
      EXPECT_THAT(engine.emit(source, Format::Ir).code, HasSubstr(" x float>"));
    check(GetParam(), module, engine.compile(source, {{"vectorizer", "none"}}), 64, watched);
  }
}

INSTANTIATE_TEST_SUITE_P(Flags, FloatLoop, testing::ValuesIn(floatLoops));
INSTANTIATE_TEST_SUITE_P(Flags, IntegerLoop, testing::ValuesIn(integerLoops));
INSTANTIATE_TEST_SUITE_P(Flags, Block, testing::ValuesIn(blocks));

TEST(Flags, OfAQuotientThatACycleAndAStoreShare) {
  const Case subject{"", "EACH { float x = z[i]; s = s == 0 ? 1 / x : s > 0 ? -1 : 0;"
                         "       if (k[i] > 3) y[i] = 1 / x; }"};
  const Engine engine;
  const std::string source = sourceOf(subject.body);
  check(subject, engine.compile(source, {{"width", "4"}, {"tail", "masked"}}),
        engine.compile(source, {{"vectorizer", "none"}}), 19, watched);
}

TEST(Flags, ThatWereRaisedBeforeStayRaised) {
  for (const char *body : {integerLoops[0].body, "EACH if (1 / e[i] < 0) return i;"}) {
    const Module module = Engine().compile(sourceOf(body), {{"width", "4"}});
    Data data(21);
    std::feclearexcept(FE_ALL_EXCEPT);
    volatile float huge = 3e30F;
    huge = huge * huge;
    module.function<Kernel>("f")(64, 0, data.k.data(), data.p.data(), data.z.data(), data.w.data(),
                                 data.m.data(), data.e.data(), data.y.data(), data.q.data());
    EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), FE_OVERFLOW | FE_INEXACT) << body;
  }
}

TEST(Flags, AreRepairedOnAArch64) {
  const std::string code = Engine()
                               .emit(sourceOf(integerLoops[0].body), Format::Assembly,
                                     {{"target", "aarch64"}, {"width", "4"}})
                               .code;
  EXPECT_THAT(code, testing::ContainsRegex(R"(mrs\s+x[0-9]+, FPCR)"));
  EXPECT_THAT(code, testing::ContainsRegex(R"(msr\s+FPSR)"));
}

} // namespace
} // namespace lanewise
