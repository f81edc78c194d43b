#include "runtime/trial/comparison.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace lanewise {
namespace {

template <typename T>
Comparison compare(const std::vector<T> &expected, const std::vector<T> &actual, double tolerance) {
  const auto callWith = [](const std::vector<T> &y) {
    return CallResult{{}, {{"y", Array::view(y)}}};
  };
  return compareCalls({}, callWith(expected), callWith(actual), tolerance).at(0);
}

TEST(Compare, StrictMeansBitForBitApartFromNans) {
  EXPECT_EQ(compare<float>({1, NAN, INFINITY}, {1, -NAN, INFINITY}, 0).different, 0U);
  const Comparison verdict = compare<float>({1, 0, 1, NAN}, {1, -0.0F, 1.0000001F, 0}, 0);
  EXPECT_EQ(verdict.wrong, 3U);
  EXPECT_EQ(verdict.firstWrong->index, 1U);
}

TEST(Compare, RelaxedForgivesOnlySmallErrorsInFloats) {
  const Comparison close = compare<double>({1000, 1}, {1000, 2}, relaxedTolerance);
  EXPECT_EQ(close.different, 1U);
  EXPECT_EQ(close.wrong, 0U);
  EXPECT_EQ(close.largestError, 1e-3);
  EXPECT_EQ(compare<double>({1, 1, INFINITY}, {1.01, NAN, 1}, relaxedTolerance).wrong, 3U);
  EXPECT_EQ(compare<long>({1L << 60}, {(1L << 60) + 1}, relaxedTolerance).wrong, 1U);
}

} // namespace
} // namespace lanewise
