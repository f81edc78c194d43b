// Each loop of the source gets exactly one verdict, whatever the passes do to it.
#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

namespace lanewise {
namespace {

using testing::ElementsAre;

std::vector<LoopReport> loopsOf(std::string_view source, std::string_view vectorizer) {
  return Engine()
      .emit(source, Format::Ir, {{"cpu", "x86-64-v3"}, {"vectorizer", vectorizer}})
      .report.loops;
}

/// Each as "LINE CODE", where the code of a vectorized loop is "vectorized".
std::vector<std::string> verdicts(std::string_view source, std::string_view vectorizer) {
  std::vector<std::string> lines;
  for (const LoopReport &loop : loopsOf(source, vectorizer)) {
    EXPECT_EQ(loop.reason.empty(), loop.vectorized);
    lines.push_back(std::to_string(loop.line) + " " + (loop.vectorized ? "vectorized" : loop.code));
  }
  return lines;
}

class Census : public testing::TestWithParam<const char *> {
protected:
  /// The verdict on a loop that any vectorizer takes.
  static std::string plain(unsigned line) {
    return std::to_string(line) +
           (GetParam() == std::string_view("none") ? " disabled" : " vectorized");
  }
};

TEST_P(Census, SaysWhereVanishedLoopsWent) {
  const char *source = R"(static void unused(int n, int *x) { while (n--) x[n] = n; }
int f(int n, int *restrict x, int *restrict y) {
  for (int i = 0; i < n; i++) x[i] = 0;
  for (int i = 0; i < 3; i++) y[i] += i;
  int total = 0;
  for (int i = 0; i < n; i++) total += i;
  do total++; while (0);
  while (1) break;
  return total;
})";
  EXPECT_THAT(verdicts(source, GetParam()),
              ElementsAre("1 removed", "3 library-call", "4 unrolled", "6 removed", "8 removed"));
  EXPECT_EQ(loopsOf(source, GetParam()).at(1).reason, "replaced by memset");
}

TEST_P(Census, MergesInlinedCopies) {
  const char *source = R"(static void add(int n, int *x) { for (int i = 0; i < n; i++) x[i] += i; }
void f(int n, int *x, int *y) { add(2, x); add(n, x); add(n, y); })";
  EXPECT_THAT(verdicts(source, GetParam()), ElementsAre(plain(1)));
  EXPECT_EQ(loopsOf(source, GetParam()).at(0).function, "add");
}

TEST_P(Census, TellsApartLoopsOfOneMacro) {
  EXPECT_THAT(
      verdicts(
          R"(#define BOTH for (int i = 0; i < n; i++) x[i] = 0; for (int i = 0; i < n; i++) y[i] += i;
void f(int n, int *restrict x, int *restrict y) { BOTH })",
          GetParam()),
      testing::UnorderedElementsAre("2 library-call", plain(2)));
}

TEST_P(Census, TellsApartFunctionsOfOneMacro) {
  const char *source = R"(#define ALL \
  static void dead(int n, int *x) { while (n--) x[n]++; } \
  static void clear(int n, int *x) { for (int i = 0; i < n; i++) x[i] = 0; } \
  void f(int n, int *x, int *y) { for (int i = 0; i < n; i++) y[i] += i; clear(n, x); }
ALL)";
  EXPECT_THAT(verdicts(source, GetParam()),
              testing::UnorderedElementsAre("5 removed", "5 library-call", plain(5)));
  EXPECT_EQ(loopsOf(source, GetParam()).at(1).function, "clear");
}

TEST_P(Census, TellsApartLoopsAtOnePlaceInTwoFiles) {
  const char *source = R"(#line 1 "a.h"
static void a(int n, int *x) { for (int i = 0; i < n; i++) x[i] += i; }
#line 1 "b.h"
static void b(int n, int *x) { for (int i = 0; i < n; i++) x[i] = 0; }
void f(int n, int *x) { b(n, x); }
void g(int n, int *x) { a(n, x); })";
  EXPECT_THAT(verdicts(source, GetParam()), ElementsAre(plain(1), "1 library-call"));
  EXPECT_EQ(loopsOf(source, GetParam()).at(0).file, "a.h");
}

TEST_P(Census, FindsTheLoopOfAnInlinedStore) {
  EXPECT_THAT(verdicts(R"(static void clear(int *p) { *p = 0; }
void f(int n, int x[][8]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++) clear(&x[i][j]);
})",
                       GetParam()),
              ElementsAre("3 library-call", "4 library-call"));
}

TEST_P(Census, CountsALoopWithContinueOnce) {
  const char *source = R"(void f(unsigned long n, float *a, const float *b, int p) {
  for (unsigned long i = n; i-- > 0;) {
    unsigned t = 0;
    for (int j = 0; j < 9; j++) t = p;
    a[i] = t;
    if (b[i] > 0) continue;
  }
  while (n--) { float t = a[n]; a[n] = t * t; continue; }
})";
  EXPECT_THAT(verdicts(source, GetParam()), ElementsAre(plain(2), "4 removed", plain(8)));
}

TEST_P(Census, LeavesOutWhatClangCopiesOrAdds) {
  EXPECT_THAT(verdicts(R"(void f(int n, int *x, _Atomic float *total) {
#pragma omp simd if(n > 9)
  for (int i = 0; i < n; i++) x[i] *= 3;
  *total *= 2;
})",
                       GetParam()),
              ElementsAre(plain(3)));
}

TEST_P(Census, FollowsLoopsOfEveryForm) {
  EXPECT_THAT(verdicts(R"(void f(long n, int *x) {
  long j = 0;
again: x[j] *= 7; if (++j < n) goto again;
#pragma omp simd
  for (long i = 0; i < n; i++) x[i] ^= 5;
  for (long i = 0;;) { x[i] += 3; if (++i >= n) break; }
})",
                       GetParam()),
              ElementsAre(plain(3), plain(5), plain(6)));
}

TEST_P(Census, GivesIrLoopsTheirLineAndHeader) {
  const std::vector<LoopReport> loops = loopsOf(R"(define void @f(i64 %n, ptr %x) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %x, i64 %i
  %old = load i32, ptr %at
  %new = add i32 %old, 1
  store i32 %new, ptr %at
  %next = add nuw i64 %i, 1
  br label %test
done:
  ret void
})",
                                                GetParam());
  ASSERT_EQ(loops.size(), 1U);
  EXPECT_EQ(loops[0].line, 5U);
  EXPECT_EQ(loops[0].header, "test");
  EXPECT_EQ(loops[0].vectorized, GetParam() != std::string_view("none"));
}

INSTANTIATE_TEST_SUITE_P(Each, Census, testing::Values("own", "llvm", "none"),
                         [](const auto &info) { return info.param; });

TEST(CensusOfNests, RecordsDepthAndCollapse) {
  const char *source = R"(void f(int n, float x[n][n]) {
#pragma omp simd collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      x[i][j] += 1;
})";
  EXPECT_THAT(verdicts(source, "none"), ElementsAre("3 disabled", "4 other-loop-chosen"));
  EXPECT_EQ(loopsOf(source, "none").at(1).depth, 1U);
}

TEST(CensusOfConstants, MergesTheGeneralCopy) {
  for (const char *source :
       {R"(void f(int n, int *x) { for (int i = 0; i < n; i++) x[i] *= 5; }
void g(int m, int *x) { f(m, x); })",
        R"(void f(int n, int *x) { int i = 0; on: x[i] *= 5; if (++i < n) goto on; }
void g(int m, int *x) { f(m, x); })"}) {
    const std::vector<LoopReport> loops =
        Engine().emit(source, Format::Ir, {{"cpu", "x86-64-v3"}, {"const", "n=100"}}).report.loops;
    ASSERT_EQ(loops.size(), 1U);
    EXPECT_EQ(loops[0].function, "f");
    EXPECT_TRUE(loops[0].vectorized);
  }
}

TEST(CensusUnderLlvm, GivesLlvmsReason) {
  const std::vector<LoopReport> loops = loopsOf(
      "float f(int n, float *x) { float s = 0; for (int i = 0; i < n; i++) s += x[i]; return s; }",
      "llvm");
  EXPECT_EQ(loops.at(0).code, "llvm-refused");
  EXPECT_THAT(loops.at(0).reason, testing::HasSubstr("floating-point"));
}

} // namespace
} // namespace lanewise
