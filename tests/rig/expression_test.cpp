#include "bench/rig/expression.hpp"

#include <gtest/gtest.h>

#include <set>

namespace lanewise::rig {
namespace {

Number evaluate(std::string_view text, unsigned seed = 0) {
  std::mt19937_64 random(seed);
  Scope scope{{{"n", Integer{10}}}, {{"x", {0.5, 1.5, 2.5}}}, random};
  return parseExpression(text)(scope);
}

TEST(Expression, GivesPythonsIntegers) {
  const std::map<std::string, Integer> cases{
      {"1+2*3-4", 3},        {"-2**31", -2147483648},
      {"2**3**2", 512},      {"2**64-1", UINT64_MAX},
      {"-7//2", -4},         {"-7%3", 2},
      {"7%-3", -2},          {"1<<n-8|1", 5},
      {"-9>>1", -5},         {"~0x1e&0xff^1", 224},
      {"n%3==1", 1},         {"0 or n and 7", 7},
      {"not n<3", 1},        {"1//0 if n<0 else 2 if n>10 else 3", 3},
      {"(44,10,34)[1]", 10}, {"max(0,min(n,4),abs(-3))", 4},
      {"int(-2.9)", -2}};
  for (const auto &[text, value] : cases)
    EXPECT_TRUE(evaluate(text) == Number{value}) << text;
}

TEST(Expression, GivesPythonsFloats) {
  const std::map<std::string, double> cases{{"n/4", 2.5},   {"1.+.5", 1.5},   {"1e-2", 0.01},
                                            {"2**-1", 0.5}, {"x[-1]*2", 5.0}, {"float(n)", 10.0}};
  for (const auto &[text, value] : cases)
    EXPECT_TRUE(evaluate(text) == Number{value}) << text;
}

TEST(Expression, DrawsEveryValueAndNoOther) {
  std::set<double> drawn;
  for (unsigned seed = 0; seed < 100; ++seed)
    drawn.insert(toDouble(evaluate("pick(7,rand(-1,1))", seed)));
  EXPECT_EQ(drawn, (std::set<double>{-1, 0, 1, 7}));
}

TEST(Expression, RefusesWhatItWouldMisread) {
  for (const char *text : {"", "1+", "(1", "1 2", "1<n<3", "m", "x[3]", "n%0", "1.5&1", "sin(1)"})
    EXPECT_THROW(evaluate(text), std::runtime_error) << text;
}

} // namespace
} // namespace lanewise::rig
