// The cost model's cycles for loops whose bottleneck is plain to see.
#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

namespace lanewise {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

LoopReport priced(const std::string &statement, const char *cpu = "znver3") {
  const std::string source = "float f(long n, float *restrict x, int *restrict k) { float s = 0;"
                             "for (long i = 0; i < n; i++) " +
                             statement + " return s; }";
  return Engine({{"cpu", cpu}}).emit(source, Format::Ir).report.loops.at(0);
}

auto isAbout(double cycles) { return AllOf(Ge(cycles), Le(1.35 * cycles)); }

TEST(Prices, ARecurrenceTakesItsLatency) {
  EXPECT_THAT(priced("s += x[i];").scalarCycles, isAbout(3));
  EXPECT_THAT(priced("s = s * x[i] + 1;").scalarCycles, isAbout(4));
}

TEST(Prices, EachFamilyHasItsOwn) {
  EXPECT_THAT(priced("s += x[i];", "skylake").scalarCycles, isAbout(4));
  const std::string statement = "k[i] = k[i] * 7 ^ k[i] >> 3;";
  EXPECT_LT(priced(statement, "znver5").cycles, 0.75 * priced(statement, "znver4").cycles);
}

TEST(Prices, ADividerIsSharedByTheLanes) {
  const LoopReport loop = priced("x[i] = 1 / x[i];");
  EXPECT_THAT(loop.scalarCycles, isAbout(3.5));
  EXPECT_THAT(loop.cycles, isAbout(3.5 / 8));
}

TEST(Prices, ARecurrenceThroughMemoryWaitsForTheStore) {
  EXPECT_THAT(priced("x[i + 2] = x[i] * x[i];").scalarCycles, isAbout((10 + 3) / 2.0));
}

} // namespace
} // namespace lanewise
