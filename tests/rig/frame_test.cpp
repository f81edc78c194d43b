// The differential test is only as good as the frame's eye for a fault, so these plant some.

#include "bench/rig/caller.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <tuple>

namespace lanewise::rig {
namespace {

/// Compares two bodies of one kernel, called with x = {0, 1, 2, 3} and y = {10, 11, 12, 13}.
std::string compare(const std::string &right, const std::string &subject,
                    Placement placement = Placement::AtEnd, bool relaxed = false,
                    std::optional<std::ptrdiff_t> shift = {}) {
  const Engine engine;
  const auto compile = [&](const std::string &body) {
    return engine.compile("int f(int n, const float *x, float *y) {" + body + "; return 0; }");
  };
  const Module reference = compile(right);
  const Module other = compile(subject);
  KernelFile file;
  file.clauses = {{"n", {}, parseExpression("4"), ""},
                  {"x", parseExpression("n"), parseExpression("i"), ""},
                  {"y", parseExpression("n"), parseExpression("10+i"), ""}};
  Inputs inputs = makeInputs(file, reference.signature());
  if (shift)
    inputs = overlap(inputs, 2, 1, *shift);
  const Caller call(engine, reference.signature());
  Frame frame(inputs, Kind::Int32, placement);
  call(reference.symbol("f"), frame);
  const Outcome wanted = frame.outcome();
  frame.reset();
  call(other.symbol("f"), frame);
  return frame.differenceFrom(wanted, relaxed).value_or("same");
}

TEST(Frame, NamesTheFirstWrongValue) {
  EXPECT_EQ(compare("y[2] += x[3]", "y[2] += 3"), "same");
  EXPECT_EQ(compare("y[2] += x[3]", "y[3] = 0"), "y[2] is 12, not 15");
  EXPECT_EQ(compare("return n", "return -n"), "the result is -4, not 4");
}

TEST(Frame, TellsZerosApartButNotNaNs) {
  EXPECT_EQ(compare("y[0] = 0.f", "y[0] = -0.f"), "y[0] is -0, not 0");
  EXPECT_EQ(compare(R"(y[0] = __builtin_nanf("1"))", R"(y[0] = __builtin_nanf("2"))"), "same");
}

TEST(Frame, ForgivesSmallErrorsOnlyWhenRelaxed) {
  EXPECT_NE(compare("", "y[1] += 0.01f"), "same");
  EXPECT_EQ(compare("", "y[1] += 0.01f", Placement::AtEnd, true), "same");
  EXPECT_EQ(compare("", "y[1] += 0.5f", Placement::AtEnd, true), "y[1] is 11.5, not 11");
}

TEST(Frame, SeesWritesBesideABuffer) {
  EXPECT_EQ(compare("", "y[-1] = 0", Placement::AtEnd), "memory before y was written");
  EXPECT_EQ(compare("", "y[n] = 0", Placement::AtStart), "memory after y was written");
}

TEST(Frame, OverlapsArraysInEitherDirection) {
  EXPECT_EQ(compare("y[0] = 7; return x[1]", "y[0] = 7", Placement::AtEnd, false, 4),
            "the result is 0, not 7");
  EXPECT_EQ(compare("y[3] = 7; return x[1]", "y[3] = 7", Placement::AtEnd, false, -8),
            "the result is 0, not 7");
}

TEST(FrameDeathTest, FaultsOnGuardPagesAndConstArrays) {
  const testing::KilledBySignal fault(SIGSEGV);
  // A sanitizer would catch the signal.
  std::ignore = std::signal(SIGSEGV, SIG_DFL);
  EXPECT_EXIT(compare("", "return x[n]", Placement::AtEnd), fault, "");
  EXPECT_EXIT(compare("", "return x[-1]", Placement::AtStart), fault, "");
  EXPECT_EXIT(compare("", "*(float *)x = 0"), fault, "");
}

} // namespace
} // namespace lanewise::rig
