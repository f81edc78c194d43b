// LLVM's vectorizers run under `vectorizer=llvm`, and never otherwise.
#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

namespace lanewise {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::Not;

/// LLVM's loop vectorizer takes a loop with one of these pragmas even when it is switched off.
constexpr std::string_view loops = R"(
void plain(long n, float *x) { for (long i = 0; i < n; i++) x[i] *= 3; }
void hinted(long n, float *x) {
#pragma clang loop vectorize(enable) vectorize_width(8) interleave_count(2)
  for (long i = 0; i < n; i++) x[i] *= 3;
}
void simd(long n, float *x) {
#pragma omp simd simdlen(8)
  for (long i = 0; i < n; i++) x[i] *= 3;
})";

constexpr std::string_view straightLine =
    "void f(float *restrict y, const float *x) { y[0] = x[0] * 3; y[1] = x[1] * 3; "
    "y[2] = x[2] * 3; y[3] = x[3] * 3; }";

Emission emit(std::string_view source, const Options &options) {
  return Engine({{"cpu", "x86-64-v3"}}).emit(source, Format::Ir, options);
}

auto hasVectors() { return ContainsRegex("<[0-9]+ x float>"); }
auto isLlvmVectorizer() { return ContainsRegex("LoopVectorizePass|SLPVectorizerPass"); }

TEST(VectorizerChoice, OnlyLlvmRunsLlvmsPasses) {
  EXPECT_THAT(emit(loops, {{"vectorizer", "llvm"}}).report.passes,
              Contains(isLlvmVectorizer()).Times(2));
  for (const char *vectorizer : {"own", "none"}) {
    const std::vector<std::string> passes = emit(loops, {{"vectorizer", vectorizer}}).report.passes;
    EXPECT_THAT(passes, Not(testing::IsEmpty()));
    EXPECT_THAT(passes, Not(Contains(isLlvmVectorizer()))) << vectorizer;
  }
}

TEST(VectorizerChoice, WithOurPassesOffNothingMakesVectors) {
  for (const std::string_view source : {loops, straightLine}) {
    EXPECT_THAT(emit(source, {{"vectorizer", "llvm"}}).code, hasVectors());
    EXPECT_THAT(emit(source, {{"disable", "loop,slp"}}).code, Not(hasVectors()));
    EXPECT_THAT(emit(source, {{"vectorizer", "none"}}).code, Not(hasVectors()));
  }
}

TEST(VectorizerChoice, OurOwnTakesLoopsWithPragmas) {
  const Emission emission = emit(loops, {});
  EXPECT_THAT(emission.code, hasVectors());
  ASSERT_EQ(emission.report.loops.size(), 3U);
  for (const LoopReport &loop : emission.report.loops)
    EXPECT_TRUE(loop.vectorized) << loop.function << ": " << loop.reason;
}

} // namespace
} // namespace lanewise
