// What keeps the time of a compile in step with its source: parts, pieces and budgets.
#include <lanewise/lanewise.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

namespace lanewise {
namespace {

using testing::Each;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::string_view each = "for (long i = 0; i < n; i++)";

/// In the line, {0} is its number and {1} the head of a loop.
std::string lines(unsigned count, std::string_view line) {
  std::string text;
  for (unsigned number = 1; number <= count; ++number)
    text += fmt::format(fmt::runtime(line), number, each) + "\n";
  return text;
}

std::string kernel(const std::string &body, std::string_view qualifier = "") {
  return fmt::format("unsigned f(long n, unsigned *{0} x, unsigned *{0} y) {{\n"
                     "unsigned s = 0;\n{1}return s; }}",
                     qualifier, body);
}

Emission emit(const std::string &source, Format format = Format::Ir) {
  return Engine({{"cpu", "x86-64-v3"}}).emit(source, format);
}

void expectRightResults(const std::string &source, std::initializer_list<long> lengths) {
  using Kernel = unsigned(long, unsigned *, unsigned *);
  const auto outcomeOf = [](const Module &module, long length) {
    std::vector<unsigned> x(4000);
    std::iota(x.begin(), x.end(), 1);
    std::vector<unsigned> y(x.size());
    const unsigned result = module.function<Kernel>("f")(length, x.data(), y.data());
    return std::tuple(result, x, y);
  };
  const Module optimized = Engine().compile(source);
  const Module plain = Engine({{"optimize", "off"}}).compile(source);
  for (const long length : lengths)
    EXPECT_EQ(outcomeOf(optimized, length), outcomeOf(plain, length)) << length;
}

TEST(ManyLoops, StayInTheirFunctionUpToTheLimit) {
  EXPECT_THAT(emit(kernel(lines(128, "{1} y[i] += x[i] ^ {0};"))).code, Not(HasSubstr("f.part")));
}

TEST(ManyLoops, AreAllVectorizedInPartsThatKeepRestrict) {
  const Emission emission = emit(kernel(lines(300, "{1} y[i] += x[i] ^ {0};"), "restrict"));
  EXPECT_THAT(emission.code, HasSubstr("@f.part(i64 %n, ptr noalias %x, ptr noalias %y)"));
  EXPECT_EQ(emission.report.loops.size(), 300U);
  EXPECT_THAT(emission.report.loops, Each(Field(&LoopReport::vectorized, true)));
  EXPECT_THAT(emission.report.loops, Each(Field(&LoopReport::function, "f")));
}

TEST(ManyLoops, TwoPointersIntoOneArrayMayStillOverlap) {
  const std::string source =
      kernel("unsigned *z = y + x[0];\n" + lines(130, "{1} z[i] += y[i] ^ x[{0}];"), "restrict");
  EXPECT_THAT(emit(source).code, Not(HasSubstr("ptr noalias %y")));
  expectRightResults(source, {0, 3, 70});
}

TEST(ManyLoops, PassOnVariablesLocalArraysAndExits) {
  const std::string source =
      kernel("unsigned t[80] = {0};\nfor (int round = 0; round < x[2]; round++) {\n" +
             lines(45, "{1} t[i] += x[i] + s;"
                       "if (s % 3) {1} s += t[i] ^ {0};"
                       "{1} if (y[i]++ == 100 && n == 9) return s + {0};"
                       "if (n == {0} + 20 && round) break; s++;") +
             "}\n");
  EXPECT_THAT(emit(source).code, HasSubstr("f.part"));
  expectRightResults(source, {0, 1, 9, 33, 64, 80});
}

TEST(ManyLoops, ThatCannotMoveStopAtABudget) {
  const Report report =
      emit("__attribute__((returns_twice)) int mark(void);\n" +
           kernel("mark();\n" + lines(260, "for (int i = 0; i < 16; i++) y[i] += x[i + {0}];"),
                  "restrict"))
          .report;
  ASSERT_EQ(report.loops.size(), 260U);
  EXPECT_THAT(std::span(report.loops).first(256), Each(Field(&LoopReport::vectorized, true)));
  EXPECT_THAT(std::span(report.loops).last(4), Each(Field(&LoopReport::code, "budget")));
  EXPECT_THAT(report.loops.back().reason, HasSubstr("256 vectorized loops"));
}

TEST(ManyExits, StopAtABudget) {
  const auto verdictOn = [](unsigned count) {
    return emit(kernel("for (long i = 0; i < n; i++) {" +
                       lines(count, "if (x[i + {0}] == {0}) {{ *y = {0}; break; }}") + "}"))
        .report.loops.at(0);
  };
  EXPECT_NE(verdictOn(31).code, "budget");
  EXPECT_THAT(verdictOn(32).reason, HasSubstr("32 exits"));
}

TEST(LongBlock, IsCutIntoPiecesWithoutJumps) {
  const auto sourceOf = [](unsigned count) {
    return kernel("volatile unsigned t = n;\n" + lines(count, "y[{0}] = s = s * 7 ^ x[{0}];") +
                  "s += t;\n");
  };
  EXPECT_THAT(emit(sourceOf(200), Format::Assembly).code, Not(HasSubstr("%piece")));
  const std::string code = emit(sourceOf(1000), Format::Assembly).code;
  EXPECT_THAT(code, HasSubstr("%piece"));
  EXPECT_THAT(code, Not(HasSubstr("\tj")));
  expectRightResults(sourceOf(1000), {5});
}

TEST(LongSum, IsPackedToItsEnd) {
  const std::string source = kernel(lines(3000, "s += x[{0}] * (x[{0} + 7] ^ 5);"));
  const Emission emission = emit(source);
  EXPECT_THAT(emission.report.rewrites, Not(IsEmpty()));
  EXPECT_THAT(emission.report.rewrites, Each(Field(&RewriteReport::code, "")));
  EXPECT_GE(std::ranges::count(emission.report.rewrites, "slp", &RewriteReport::pass), 3);
  expectRightResults(source, {0});
}

} // namespace
} // namespace lanewise
