// Under fp=relaxed, quotients, roots and powers are right at zero, at infinity and for subnormals.
#include <lanewise/lanewise.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>

namespace lanewise {
namespace {

std::string loopOf(std::string_view expression) {
  return fmt::format("#include <math.h>\n"
                     "void f(int n, const float *in, float d, float *restrict out) {{\n"
                     "  for (int i = 0; i < n; i++) {{ float x = in[i]; out[i] = {}; }}\n"
                     "}}",
                     expression);
}

struct Formula {
  const char *expression;
  double (*value)(double x, double d);
};

constexpr auto formulas = std::to_array<Formula>({
    {"1 / sqrtf(x)", [](double x, double) { return 1 / std::sqrt(x); }},
    {"sqrtf(x)", [](double x, double) { return std::sqrt(x); }},
    {"d / sqrtf(x)", [](double x, double d) { return d / std::sqrt(x); }},
    {"x / sqrtf(x)", [](double x, double) { return x / std::sqrt(x); }},
    {"1 / x", [](double x, double) { return 1 / x; }},
    {"d / x", [](double x, double d) { return d / x; }},
    {"x / d", [](double x, double d) { return x / d; }},
    {"x / d + 2 * x / d", [](double x, double d) { return x / d + 2 * x / d; }},
    {"x / 0x1p-140f", [](double x, double) { return x / 0x1p-140; }},
    {"x / 3", [](double x, double) { return x / 3; }},
    {"powf(x, -1.5f)", [](double x, double) { return std::pow(x, -1.5); }},
    {"powf(x, -0.5f)", [](double x, double) { return std::pow(x, -0.5); }},
    {"powf(x, 3)", [](double x, double) { return x * x * x; }},
});

constexpr std::array specials{0.0F, INFINITY, 0x3p-140F, 0x3p-128F, 4.0F, 0x1p126F, NAN};

void check(const Formula &formula, const Module &module, float d) {
  std::array<float, 67> in{};
  std::array<float, 67> out{};
  for (size_t i = 0; i < in.size(); ++i)
    in[i] = specials[i % specials.size()];
  module.function<void(int, const float *, float, float *)>("f")(in.size(), in.data(), d,
                                                                 out.data());
  for (size_t i = 0; i < in.size(); ++i) {
    const auto right = static_cast<float>(formula.value(in[i], d));
    const float error = std::isfinite(right) ? 1e-5F * right + 0x1p-148F : 0;
    ASSERT_THAT(out[i], testing::NanSensitiveFloatNear(right, error)) << in[i] << ", d=" << d;
  }
}

TEST(RelaxedFloats, AreRightAtSpecialValues) {
  for (const Formula &formula : formulas)
    for (const char *cpu : {"native", "x86-64-v2"})
      for (const char *vectorizer : {"own", "llvm"}) {
        SCOPED_TRACE(fmt::format("{} on {} by {}", formula.expression, cpu, vectorizer));
        const Module module =
            Engine().compile(loopOf(formula.expression),
                             {{"fp", "relaxed"}, {"cpu", cpu}, {"vectorizer", vectorizer}});
        for (const float d : specials)
          check(formula, module, d);
      }
}

TEST(RelaxedFloats, LeaveNoEstimatesToTheBackEnd) {
  const std::string source = loopOf("d / sqrtf(x) + sqrtf(x + 1) + 1 / x");
  const auto codeFor = [&](const char *target, const char *cpu, Format format) {
    return Engine()
        .emit(source, format,
              {{"fp", "relaxed"}, {"target", target}, {"cpu", cpu}, {"vectorizer", "llvm"}})
        .code;
  };
  const auto estimates = testing::ContainsRegex("rsqrt|rcp|frecp");
  for (const char *cpu : {"x86-64", "haswell", "skylake-avx512", "sapphirerapids", "znver4"})
    EXPECT_THAT(codeFor("x86-64", cpu, Format::Assembly), testing::Not(estimates)) << cpu;
  EXPECT_THAT(codeFor("aarch64", "native", Format::Assembly), testing::Not(estimates));
  EXPECT_THAT(codeFor("x86-64", "haswell", Format::Ir),
              testing::HasSubstr(R"("reciprocal-estimates"="none")"));
}

} // namespace
} // namespace lanewise
