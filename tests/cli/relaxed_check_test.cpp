// Under fp=relaxed, `check` and tuning pass what reassociation explains, and nothing else.
#include "tests/cli/cli_fixture.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace lanewise {
namespace {

constexpr std::string_view kernels = R"(#include <math.h>
#define EACH(i) for (int i = 0; i < n; i++)
#define MAP(name) void name(int n, const float x[restrict n], float y[restrict n])
float dot(int n, const float x[n], const float y[n]) {
  float s = 0; EACH(i) s += x[i] * y[i]; return s;
}
float alternate(int n, const float x[n]) {
  float s = 0; EACH(i) s += i & 1 ? x[i] : -x[i]; return s;
}
void rows(int m, int n, const double a[m][n], const double x[n], double y[restrict m]) {
  for (int row = 0; row < m; row++) {
    double s = 0;
#pragma clang loop vectorize(enable)
    EACH(i) s += a[row][i] * x[i];
    y[row] = s;
  }
}
void ramp(int n, float step, float y[n]) { float t = -1; EACH(i) { y[i] = t * t; t += step; } }
void levels(int n, const short x[n], float y[n]) { float s = 0; EACH(i) y[i] = s += x[i] * .001f; }
void leak(int n, float keep, const float x[restrict n], float y[restrict n]) {
  float s = 0; EACH(i) y[i] = s = s * keep + x[i];
}
MAP(prefix) { float s = 0; EACH(i) y[i] = s += x[i]; }
MAP(third) { EACH(i) y[i] = x[i] / 3 - 1; }
MAP(lossy) { EACH(i) y[i] = (x[i] + 1e8f) - 1e8f; }
MAP(picky) {
  if (x[0] != 1) __builtin_trap();
  EACH(i) y[i] = x[i] / 3 - 1;
}
float stubborn(float step, float x) {
  for (volatile float t = 0; t != 1; t += step) {}
  return (x + 1e8f) - 1e8f;
}
#ifdef MATH
MAP(softmax) { float s = 0; EACH(i) s += y[i] = expf(x[i]); EACH(i) y[i] /= s; }
MAP(gelu) { EACH(i) y[i] = .5f * x[i] * (1 + erff(x[i] * .70710678f)); }
#endif
)";

class RelaxedCheck : public Cli {
protected:
  RelaxedCheck() { folder.write("k.c", kernels); }

  /// "identical", "close" or "differs".
  [[nodiscard]] std::string verdictOn(const std::string &call) const {
    const auto [status, out, err] = shell("lanewise check k.c --fp=relaxed --json " + call);
    const nlohmann::json answer = nlohmann::json::parse(out);
    EXPECT_EQ(status, answer["agree"] == true ? 0 : 1) << err;
    if (answer["agree"] == false)
      return "differs";
    return answer["values"][0]["different"] == 0 ? "identical" : "close";
  }
};

TEST_F(RelaxedCheck, PassesHonestKernels) {
  for (const char *call :
       {"dot 'x=rand(50000,-1,1)' 'y=rand(50000,-1,1)'",
        "dot 'x=rand(50000,.1,.1)' 'y=rand(50000,1,1)'", "alternate 'x=rand(50000)'",
        "rows 'a=rand(500000,-1,1)' 'x=rand(250,-1,1)' n=250", "ramp n=4000 step=.01",
        "levels 'x=rand(4000,-999,999)'", "prefix 'x=rand(50000,-1,1)'",
        "leak --const keep=.95 'x=rand(4000,-1,1)'", "third 'x=rand(4000,2,4)'",
        "softmax -DMATH 'x=rand(4000,-20,20)'", "gelu -DMATH 'x=rand(4000,-8,8)'"})
    EXPECT_EQ(verdictOn(call), "close") << call;
}

TEST_F(RelaxedCheck, NoticesLostDigits) {
  EXPECT_EQ(verdictOn("lossy 'x=rand(64,2000,2000)'"), "identical");
  for (const char *x :
       {"rand(64,203,203)", "rand(64,2003,2003)", "rand(100000,2003,2003)", "[1e12,203]"})
    EXPECT_EQ(verdictOn(std::string("lossy 'x=") + x + "'"), "differs") << x;
}

TEST_F(RelaxedCheck, OutlivesAKernelThatNeedsItsExactValues) {
  EXPECT_EQ(verdictOn("picky 'x=[1,3.001,3.002,3.003,3.004,3.005,3.006,3.007]'"), "close");
  EXPECT_EQ(verdictOn("stubborn step=.25 x=203"), "differs");
}

TEST_F(RelaxedCheck, ServesTuning) {
  const auto tuned = shell("lanewise run k.c prefix --fp=relaxed --tune 'x=rand(4000,-1,1)'");
  EXPECT_EQ(tuned.status, 0);
  EXPECT_THAT(tuned.err, testing::Not(testing::HasSubstr("differs")));
  EXPECT_THAT(failure(1, "run k.c lossy --fp=relaxed --tune 'x=rand(64,2003,2003)'"),
              testing::HasSubstr("no build of the kernel gives"));
}

} // namespace
} // namespace lanewise
