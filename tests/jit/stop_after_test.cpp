#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

namespace lanewise {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

constexpr std::string_view twoLoops = R"(
void first(long n, float *x) { for (long i = 0; i < n; i++) x[i] *= 3; }
void second(long n, float *x) { for (long i = 0; i < n; i++) x[i] += 3; })";

Emission stopAfter(std::string_view runs) {
  return Engine({{"cpu", "x86-64-v3"}}).emit(twoLoops, Format::Ir, {{"stop-after", runs}});
}

TEST(StopAfter, NamesTheRunThatVectorizesEachLoop) {
  for (const std::size_t loop : {0, 1}) {
    unsigned runs = 0;
    while (!stopAfter(std::to_string(runs)).report.loops.at(loop).vectorized)
      ASSERT_LT(++runs, 100U);
    const Report report = stopAfter(std::to_string(runs)).report;
    EXPECT_THAT(report.diagnostics,
                ElementsAre(Field(&Diagnostic::message, "stopped after lanewise-loop on " +
                                                            report.loops.at(loop).function)));
    EXPECT_EQ(stopAfter(std::to_string(runs - 1)).report.loops.at(loop).code, "disabled");
  }
}

TEST(StopAfter, ALimitThatIsNotReachedChangesNothing) {
  const Emission emission = stopAfter("1000");
  EXPECT_EQ(emission.code, stopAfter("all").code);
  EXPECT_THAT(emission.report.diagnostics, IsEmpty());
}

TEST(StopAfter, TakesOnlyACount) {
  for (const char *value : {"", "-1", "1.5", "loop", "99999999999999999999"})
    EXPECT_THROW(stopAfter(value), Error) << value;
}

} // namespace
} // namespace lanewise
