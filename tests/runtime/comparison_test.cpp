#include "runtime/trial/comparison.hpp"

#include "jit/settings.hpp"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <numeric>
#include <random>

namespace lanewise {
namespace {

template <typename T> CallResult callWith(const std::vector<T> &y) {
  return CallResult{{}, {{"y", Array::view(y)}}};
}

template <typename T>
Comparison compare(const std::vector<T> &expected, const std::vector<T> &actual) {
  return compareCalls({}, callWith(expected), callWith(actual), std::nullopt).at(0);
}

/// Judges `actual` as the result of a relaxed build of `scalar`.
template <typename T>
Comparison judge(const std::function<std::vector<T>(std::span<const T>)> &scalar,
                 const std::vector<T> &x, const std::vector<T> &actual,
                 std::string_view code = {}) {
  Signature signature;
  signature.parameters = {{"x", {kindOf<T>(), 1, true, 8, ""}, ""}};
  const auto rerun = [&](const Arguments &near) {
    const std::vector<T> y = scalar(std::get<Array>(near.at("x")).elements<const T>());
    const Array owned = Array::zeros(kindOf<T>(), y.size());
    std::ranges::copy(y, owned.elements<T>().begin());
    return CallResult{{}, {{"y", owned}}};
  };
  const Arguments arguments{{"x", Array::view(x)}};
  return compareCalls(signature, rerun(arguments), callWith(actual),
                      Leeway({}, code, arguments, rerun))
      .at(0);
}

template <typename T> std::vector<T> copy(std::span<const T> x) { return {x.begin(), x.end()}; }

std::vector<float> sum(std::span<const float> x) {
  return {std::accumulate(x.begin(), x.end(), 0.0F)};
}

TEST(Compare, StructsAreComparedByFieldAndNotByPadding) {
  const Element element = std::make_shared<const Record>(
      Record{"s", 20, {{"k", 0, Kind::Int8, {}}, {"z", 4, Kind::Complex64, {2}}}});
  const auto against = [&](const std::vector<float> &actual) {
    const std::vector<float> expected{0, 1, 2, NAN, 4, 0, 5, 6, 7, 8};
    return compareCalls({}, {{}, {{"y", Array::view(expected).as(element)}}},
                        {{}, {{"y", Array::view(actual).as(element)}}}, std::nullopt)
        .at(0);
  };
  // The first byte of 1.0F is zero.
  EXPECT_EQ(against({1, 1, 2, -NAN, 4, 1, 5, 6, 7, 8}).different, 0U);
  const Comparison verdict = against({0, 1, 2, NAN, 4, 0, 5, 0, 0, 0});
  EXPECT_EQ(verdict.wrong, 1U);
  EXPECT_EQ(verdict.firstWrong->index, 1U);
  EXPECT_EQ(verdict.firstWrong->part, ".z[0].imag");
}

TEST(Compare, AComplexNumberMayDifferByUlpsOfItsModulus) {
  using Complex = std::complex<float>;
  EXPECT_EQ(judge<Complex>(copy<Complex>, {{1, 0}}, {{1, FLT_EPSILON}}).wrong, 0U);
  EXPECT_EQ(judge<Complex>(copy<Complex>, {{1, 0}}, {{1, 1e-4F}}).wrong, 1U);
}

TEST(Compare, AHalfMayDifferByAFewOfItsUlpsHoweverLongItsArray) {
  std::vector<_Float16> x(4000, _Float16{1});
  std::vector<_Float16> actual = x;
  actual[7] = static_cast<_Float16>(1 + 0x1p-10);
  EXPECT_EQ(judge<_Float16>(copy<_Float16>, x, actual).wrong, 0U);
  actual[7] = static_cast<_Float16>(1.03);
  EXPECT_EQ(judge<_Float16>(copy<_Float16>, x, actual).wrong, 1U);
}

TEST(Compare, StrictMeansBitForBitApartFromNans) {
  EXPECT_EQ(compare<float>({1, NAN, INFINITY}, {1, -NAN, INFINITY}).different, 0U);
  const Comparison verdict = compare<float>({1, 0, 1, NAN}, {1, -0.0F, 1.0000001F, 0});
  EXPECT_EQ(verdict.wrong, 3U);
  EXPECT_EQ(verdict.firstWrong->index, 1U);
}

TEST(Compare, RelaxedJudgesEachElementByItsOwnSize) {
  const Comparison verdict =
      judge<float>(copy<float>, {1e9F, 1, 1e-9F, 0}, {1.0000001e9F, 1.001F, 1.001e-9F, -0.0F});
  EXPECT_EQ(verdict.different, 4U);
  EXPECT_EQ(verdict.wrong, 2U);
  EXPECT_EQ(verdict.firstWrong->index, 1U);
  EXPECT_NEAR(verdict.largestError, 1e-3, 1e-5);
  EXPECT_EQ(judge<double>(copy<double>, {1, 1}, {1 + 1e-15, 1 + 1e-12}).wrong, 1U);
}

TEST(Compare, RelaxedForgivesNoNanInfinityOrInteger) {
  EXPECT_EQ(judge<float>(copy<float>, {1, NAN, INFINITY, FLT_MAX, INFINITY},
                         {NAN, 1, FLT_MAX, INFINITY, -INFINITY})
                .wrong,
            5U);
  EXPECT_EQ(judge<long>(copy<long>, {1L << 60}, {(1L << 60) + 1}).wrong, 1U);
}

TEST(Compare, RelaxedTakesAnExactSumButNotALostTerm) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::vector<float> x(4000);
  std::ranges::generate(x, [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
  x.push_back(-sum(x)[0]);
  const auto exact = static_cast<float>(std::accumulate(x.begin(), x.end(), 0.0));
  EXPECT_EQ(judge<float>(sum, x, {exact}).different, 1U);
  EXPECT_EQ(judge<float>(sum, x, {exact}).wrong, 0U);
  EXPECT_EQ(judge<float>(sum, x, {exact + 0.02F}).wrong, 1U);
}

TEST(Compare, RelaxedKnowsTheDriftOfALongSum) {
  const std::vector<float> x(300'000, 0.1F);
  ASSERT_GT(std::abs(sum(x)[0] - 30'000), 50);
  EXPECT_EQ(judge<float>(sum, x, {30'000}).wrong, 0U);
}

TEST(Compare, RelaxedAllowsUlpsOfOneOnlyToVectorMath) {
  const auto growth = [](std::span<const float> x) { return std::vector{std::exp(x[0]) - 1}; };
  EXPECT_EQ(judge<float>(growth, {0x1p-20F}, {0x1.4p-20F}, "call _ZGVdN8v_expf").wrong, 0U);
  EXPECT_EQ(judge<float>(growth, {0x1p-20F}, {0x1.4p-20F}).wrong, 1U);
}

} // namespace
} // namespace lanewise
