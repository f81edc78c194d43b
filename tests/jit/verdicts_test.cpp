// A loop is called vectorized only as far as its results are computed in vectors.
#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

namespace lanewise {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::vector<LoopReport> loopsOf(const std::string &body, const Options &options) {
  const std::string source =
      "float f(long n, const float *x, float *restrict y) { float s = 0; " + body + " return s; }";
  return Engine({{"cpu", "x86-64-v3"}}).emit(source, Format::Ir, options).report.loops;
}

LoopReport verdictOn(const std::string &statement, const Options &options = {{"width", "8"}}) {
  return loopsOf("for (long i = 0; i < n; i++) " + statement, options).at(0);
}

TEST(Verdicts, ASerialSumOfVectorTermsIsNotVectorized) {
  const LoopReport loop = verdictOn("s += 1 / x[i];");
  EXPECT_FALSE(loop.vectorized);
  EXPECT_EQ(loop.code, "float-order");
  EXPECT_THAT(loop.reason, HasSubstr("its terms are computed in vectors"));
  EXPECT_THAT(loop.hint, HasSubstr("fp=relaxed"));
  EXPECT_EQ(loop.width, 8U);
  EXPECT_THAT(loop.techniques, Contains("serial cycle"));
}

TEST(Verdicts, StoringASerialValueIsNoVectorResult) {
  EXPECT_EQ(verdictOn("y[i] = s += 1 / x[i];").code, "float-order");
}

TEST(Verdicts, ASerialSumBesideAVectorResultIsPartlyVectorized) {
  const LoopReport loop = verdictOn("s += y[i] = 1 / x[i];");
  EXPECT_TRUE(loop.vectorized);
  EXPECT_EQ(loop.code, "");
  EXPECT_THAT(loop.reason, HasSubstr("that part runs lane by lane"));
  EXPECT_THAT(loop.hint, HasSubstr("fp=relaxed"));
}

TEST(Verdicts, AWhollyVectorizedLoopHasNoReason) {
  const LoopReport loop = verdictOn("s += y[i] = 1 / x[i];", {{"fp", "relaxed"}});
  EXPECT_TRUE(loop.vectorized);
  EXPECT_EQ(loop.reason + loop.hint, "");
}

TEST(Verdicts, AnotherOrderIsOfferedOnlyWhereItHelps) {
  for (const char *statement : {"s = s * s + x[i];", "s = s * (s + x[i]);"}) {
    EXPECT_EQ(verdictOn(statement).code, "recurrence") << statement;
    EXPECT_FALSE(verdictOn(statement, {{"fp", "relaxed"}}).vectorized) << statement;
  }
  const char *both =
      "float t = 1; for (long i = 0; i < n; i++) { s += x[i]; t = t * t + x[i]; } s += t;";
  EXPECT_EQ(loopsOf(both, {}).at(0).code, "recurrence");
  const char *pair =
      "float t = 1; for (long i = 0; i < n; i++) { float u = s * x[i] + t; t = s; s = u; }";
  EXPECT_EQ(loopsOf(pair, {}).at(0).code, "float-order");
  EXPECT_TRUE(loopsOf(pair, {{"fp", "relaxed"}, {"width", "8"}}).at(0).vectorized);
}

TEST(Verdicts, OneLaneIsScalarUnlessItWasAskedFor) {
  const LoopReport chosen = verdictOn("y[i + 2] = y[i] * y[i + 1];", {});
  EXPECT_EQ(chosen.width, 1U);
  EXPECT_FALSE(chosen.vectorized);
  EXPECT_TRUE(verdictOn("y[i] = 1 / x[i];", {{"width", "1"}}).vectorized);
}

} // namespace
} // namespace lanewise
