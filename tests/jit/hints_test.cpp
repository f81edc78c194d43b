// Each hint works: a source that gets it is vectorized, or rewritten, once the hint is applied.
#include <lanewise/lanewise.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace lanewise {
namespace {

struct Remedy {
  std::string name;
  /// A part of the hint.
  std::string hint;
  /// `[[old|new]]` marks what the hint has the user change. `EACH` is a loop over i up to n.
  std::string source;
  Options before;
  Options after = before;
  /// The pass that then applies a rewrite. If it is empty, a loop is then wholly vectorized.
  std::string pass;
};

std::string versionOf(std::string source, bool isRemedied) {
  for (size_t open = 0; (open = source.find("[[", open)) != std::string::npos;) {
    const size_t bar = source.find('|', open);
    const size_t close = source.find("]]", bar);
    const size_t start = isRemedied ? bar + 1 : open + 2;
    source.replace(open, close + 2 - open,
                   source.substr(start, (isRemedied ? close : bar) - start));
  }
  return source.starts_with("define") ? source
                                      : "#define EACH for (long i = 0; i < n; i++)\n" + source;
}

/// Copies of the text, with their numbers for each `#`.
std::string repeated(int count, std::string_view text, int first = 0) {
  std::string all;
  for (int number = first; number < first + count; ++number)
    for (const char each : text)
      all += each == '#' ? std::to_string(number) : std::string(1, each);
  return all;
}

constexpr const char *scale = "void f(long n, float *x) { EACH x[i] *= 3; }";

constexpr const char *exponential =
    "float expf(float); void f(long n, float *x) { EACH x[i] = expf(x[i]); }";

Options relaxed() { return {{"fp", "relaxed"}}; }

std::vector<Remedy> remediesByOptions() {
  return {
      {"VectorizerOff",
       "set vectorizer=own",
       scale,
       {{"vectorizer", "none"}},
       {{"vectorizer", "own"}}},
      {"PassOff", "take loop out of the option disable", scale, {{"disable", "loop"}}, {}},
      {"Stopped", "raise stop-after", scale, {{"stop-after", "1"}}, {{"stop-after", "1000"}}},
      {"LlvmRefuses",
       "try vectorizer=own",
       "long f(long n, int *x, int *restrict y) { long k = 0; EACH if (x[i]) y[k++] = x[i]; return "
       "k; }",
       {{"vectorizer", "llvm"}},
       {{"vectorizer", "own"}}},
      {"ReadAheadOff",
       "set read-ahead=on",
       "long f(long n, int *x) { EACH if (x[i] == 7) return i; return -1; }",
       {{"read-ahead", "off"}},
       {{"read-ahead", "on"}}},
      {"FloatSum",
       "use fp=relaxed to allow another order",
       "float f(long n, float *x) { float s = 0; EACH s += x[i]; return s; }",
       {},
       relaxed()},
      {"FloatFilter",
       "use fp=relaxed to allow another order",
       "void f(long n, float *x, float a) { float s = 0; EACH x[i] = s = s * a + x[i]; }",
       {},
       relaxed()},
      {"MathFunction",
       "use fp=portable to get the vector forms",
       exponential,
       {},
       {{"fp", "portable"}}},
      {"MathWithoutFma",
       "set cpu to one with FMA",
       exponential,
       {{"fp", "portable"}, {"cpu", "x86-64-v2"}},
       {{"fp", "portable"}, {"cpu", "x86-64-v3"}}},
      {"MathOfGlibc",
       "use fp=relaxed to get the vector forms",
       "float asinhf(float); void f(long n, float *x) { EACH x[i] = asinhf(x[i]); }",
       {},
       relaxed()},
      {"NoGainByWidth",
       "set width",
       "float fmodf(float, float); void f(long n, float *x) { EACH x[i] = fmodf(x[i], 3); }",
       {},
       {{"width", "8"}}},
      {"NoGainByPragma", "use #pragma clang loop vectorize(enable)",
       "float fmodf(float, float); void f(long n, float *x) {\n"
       "[[|#pragma clang loop vectorize(enable)]]\n EACH x[i] = fmodf(x[i], 3); }"},
      {"Pragma", "remove the pragma",
       "void f(long n, float *x) {\n[[#pragma clang loop vectorize(disable)|]]\n EACH x[i] *= 3; "
       "}"},
      {"VectorizedInput", "the IR from before vectorization", R"(define void @f(i64 %n, ptr %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %x, i64 %i
  store i64 %i, ptr %at
  %next = add nuw i64 %i, 1
  %ends = icmp eq i64 %next, %n
  br i1 %ends, label %done, label %loop[[, !llvm.loop !0|]]
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.isvectorized", i32 1})"},
  };
}

std::vector<Remedy> remediesForCalls() {
  const std::string rounds = repeated(400, "v = v * v + #;");
  // The passes that follow the inliner's budget remove most of this.
  const std::string idle = repeated(1100, "v = ~v + 1;");
  return {
      {"LongComplex", "parts of float or double",
       "typedef [[long |]]double _Complex T;\n"
       "void f(long n, T *restrict y, T *a, T *b) { EACH y[i] = a[i] / b[i]; }"},
      {"ComplexFunction", "write what cabsf does in this source",
       "#include <complex.h>\n#include <math.h>\n"
       "static float size(float complex z) { return sqrtf(crealf(z) * crealf(z) + cimagf(z) * "
       "cimagf(z)); }\n"
       "void f(long n, float *restrict y, float complex *z) { EACH y[i] = [[cabsf|size]](z[i]); }"},
      {"External", "write what g does in this source",
       "float g(float v)[[;| { return v * 3; }]] void f(long n, float *x) { EACH x[i] = g(x[i]); "
       "}"},
      {"ExternalMoved", "move the call out of the loop",
       "void g(void); void f(long n, float *x) { [[|g();]] EACH { [[g();|]] x[i] *= 3; } }"},
      {"Recursive", "move the call out of the loop, since it cannot be inlined",
       "void g(int *p, int k) { if (k) { g(p, k - 1); *p = *p * 3 + k; g(p, k / 2); *p += 1; } }\n"
       "void f(long n, int *x, int *p) { [[|g(p, 9);]] EACH { [[g(p, 9);|]] x[i] *= 3; } }"},
      {"NoInline", "take noinline off g",
       "[[__attribute__((noinline))|]] void g(float *p) { *p *= 3; }\n"
       "void f(long n, float *x) { EACH g(x + i); }"},
      {"NoInlineWithoutEffect", "take noinline off g",
       "[[__attribute__((noinline))|]] float g(float v) { return v * 3; }\n"
       "void f(long n, float *x) { EACH x[i] = g(x[i]); }"},
      {"Pointer", "call the function by its name",
       "float g(float v) { return v * 3; }\n"
       "void f(long n, float *x, float (*p)(float)) { EACH x[i] = [[p|g]](x[i]); }"},
      {"Assembly", "write it in C",
       R"(void f(long n, int *x) { EACH [[__asm__("negl %0" : "+m"(x[i]))|x[i] = -x[i] ]]; })"},
      {"Copy", "give it a constant size",
       "void f(long n, int *restrict y, int *x, long size) {\n"
       "  EACH __builtin_memcpy(y + i, x + 2 * i, [[size|4]]); }"},
      {"PastTheInliner", "declare g with __attribute__((always_inline))",
       "[[|__attribute__((always_inline))]] void g(unsigned *p) { unsigned v = *p;" + idle +
           rounds + "*p = v; } void f(long n, unsigned *x) { EACH g(x + i); }"},
      {"PastTheVectorizer", "split g into parts",
       "void g(unsigned *p) { unsigned v = *p;" + rounds + rounds +
           "[[|*p = v; } void h(unsigned *p) { unsigned v = *p;]]" + rounds +
           "*p = v; } void f(long n, unsigned *x) { EACH g(x + i); [[|EACH h(x + i);]] }"},
  };
}

std::vector<Remedy> remediesForValues() {
  return {
      {"Vectors", "write it on single elements",
       "typedef float T [[__attribute__((vector_size(16)))|]]; void f(long n, T *x, int *c) { "
       "EACH if (c[i]) x[i] *= 3; }"},
      {"LongDouble", "use integers, pointers, float or double",
       "void f(long n, [[long|]] double *x) { EACH x[i] *= 3; }"},
      {"WideElements", "use elements of 8, 16, 32 or 64 bits",
       "void f(long n, [[_BitInt(256)|long]] *x) { EACH x[i] += 3; }"},
      {"Volatile", "work on a plain copy",
       "void f(long n, int *x, volatile int *p) { int v = *p; EACH x[i] += [[*p|v]]; }"},
      {"Atomic", "move it out of the loop",
       "void f(long n, int *x, long *p) {\n"
       "  EACH { x[i] += 3; [[__atomic_fetch_add(p, 1, 0);|]] } [[|__atomic_fetch_add(p, n, 0);]] "
       "}"},
      {"LocalArray", "index the array only by constants",
       "void f(long n, int *x) { EACH { int t[300] = {x[i], x[i] * 3};\n"
       "  x[i] = [[t[x[i] & 1] |x[i] & 1 ? t[1] : t[0] ]]; } }"},
      {"Recurrence", "run several independent sequences in an outer loop",
       "void f(long n, float *restrict y, float *x) { long i = 0; [[|EACH]] {\n"
       "  float s = y[i]; for (int j = 0; j < 1000; j++) s = s * s + x[j]; y[i] = s; } }"},
      {"MixedPrecision",
       "give it the type of its terms, and compile with fp=relaxed",
       "float f(long n, double *x) { [[float|double]] s = 0; EACH s += x[i]; return s; }",
       {},
       relaxed()},
      {"NaN", "write it as x < best ? x : best",
       "float f(long n, long m, float *x) { float b = 0; EACH { float v = 0;\n"
       "  for (long j = 0; j < m; j++) v += x[j * n + i];\n"
       "  b = [[b < v ? b : v|v < b ? v : b]]; } return b; }"},
      {"Dependence",
       "write the results to another array",
       "void f(long n, int *restrict x, int *restrict y, int *c) {\n"
       "  EACH if (c[i] > 0) [[x|y]][i + 1] = x[i] * x[i]; }",
       {{"width", "8"}}},
      {"MayAlias",
       "if they are different arrays, declare the pointers restrict",
       "void f(long n, int *[[|restrict]] y, int *x, int *k) { EACH y[i] = x[k[i] ] * y[i]; }",
       {{"width", "8"}}},
      {"Scattered", "neighbouring iterations use neighbouring elements",
       "void f(long n, double *restrict y, double *x) { EACH y[i [[* 100|]] ] = x[i [[* 100|]] ] + "
       "1; }"},
  };
}

std::vector<Remedy> remediesForControl() {
  return {
      {"Endless", "give it an exit",
       "void f(long n, int *x) { for (long i = 0; [[|i < n]]; i++) x[i] += 1; }"},
      {"ComputedJump", "write it with if, switch, break and continue",
       "void f(long n, int *x) { EACH { [[static void *to[] = {&&a, &&b}; goto *to[x[i] & 1];|if "
       "(x[i] & 1) goto b;]]\n"
       "  a: x[i] += 3; continue; b: x[i] *= 5; } }"},
      {"TwoEntries", "give it one entry",
       "void f(long n, int *x) { long i = 0; if (n & 1) [[goto odd|x[i++] += 1]];\n"
       "  for (; i < n; i++) { x[i++] += 1; odd: x[i] += 1; } }"},
      {"ExitByTable",
       "state the size of the array",
       "long f(long n, unsigned char *x, int t[ [[|static 256]] ]) { EACH if (t[x[i] ]) return i; "
       "return -1; }",
       {{"width", "8"}}},
      {"ExitByGuardedLoad", "load the value in every iteration",
       "long f(long n, int *x, int *t) {\n"
       "  EACH { [[|int v = t[i];]] if ((x[i] > 0 ? [[t[i] |v]] : x[i] * x[i]) == 9) return i; } "
       "return -1; }"},
      {"ExitByQuotient", "test a product in place of the quotient",
       "long f(long n, long *x, long *t) { EACH if ([[x[i] / t[i] > 3|x[i] >= 4 * t[i] ]]) return "
       "i; return -1; }"},
      {"ExitByNarrowQuotient", "divide 32-bit integers",
       "typedef [[long|int]] T; long f(long n, T *x, T *t) { EACH if (x[i] / t[i] > 3) return i; "
       "return -1; }"},
      {"ExitByStore", "find the end in a loop of its own first",
       "void f(long n, int *restrict x, int *y) { [[|EACH if (y[i] * 3 == 9) { n = i + 4; break; "
       "}]]\n"
       "  EACH { x[i + 3] = y[i] * 3; [[if (x[i] == 9) break;|]] } }"},
      {"ExitByInnerLoop", "give the inner loop a bound that the outer loop does not change",
       "long f(long n, int *x, int m) { EACH { int s = x[i];\n"
       "  for (int j = 0; j < [[x[i] |m]]; j++) s = s * s + j; if (s == 5) return i; } return -1; "
       "}"},
      {"BoundsCheck", "check the largest index once",
       "void f(long n, long m, unsigned long size, int *restrict y, int *x) {\n"
       "  [[|if ((n - 1) * (n - 1) + m > size) __builtin_trap();]]\n"
       "  EACH for (long j = 0; j < m; j++) { [[if (i * i * j >= size) __builtin_trap();|]] y[j] "
       "+= x[i * i + j]; } }"},
  };
}

std::vector<Remedy> remediesForSizes() {
  const std::string rounds = repeated(550, "v = v * v + #;");
  const std::string nest = "EACH for (int j = 0; j < 8; j++) x[8 * i + j] += #;";
  return {
      {"ManyInstructions", "split it into smaller loops",
       "void f(long n, unsigned *x) { EACH { unsigned v = x[i];" + rounds +
           "[[|x[i] = v; } EACH { unsigned v = x[i];]]" + rounds + "x[i] = v; } }"},
      {"ManyAccesses", "split it into smaller loops",
       "void f(long n, int *restrict y, int x[][1000]) { EACH { y[i] += 0" +
           repeated(110, "+ x[#][i]") + "[[|; } EACH { y[i] += 0]]" +
           repeated(110, "+ x[#][i]", 110) + "; } }"},
      {"ManyPointers", "declare the pointers restrict",
       "void f(long n" + repeated(20, ", int *[[|restrict]] p#") + ") { EACH {" +
           repeated(20, "p#[i] += 3;") + "} }"},
      {"ManyNests",
       "split the function",
       "void f(long n, int *x) {" + repeated(17, nest, 1) + "[[|} void g(long n, int *x) {]]" +
           repeated(17, nest, 20) + "}",
       {},
       {},
       "unroll"},
      {"LargeNest",
       "split it into smaller nests",
       "void f(long n, int x[][40][512]) { for (long j = 0; j < 512; j++) EACH {" +
           repeated(20, "x[i][#][j] *= 3;") + "[[|} for (long j = 0; j < 512; j++) EACH {]]" +
           repeated(20, "x[i][#][j] *= 3;", 20) + "} }",
       {},
       {},
       "nest"},
      {"NestOrder",
       "write the results to another array",
       "void f(long n, int a[][512], int b[restrict][512]) {\n"
       "  for (long j = 1; j < 511; j++) EACH [[a|b]][i + 1][j] = a[i][j + 1] * 3; }",
       {},
       {},
       "nest"},
      {"StoresByRestrict",
       "declare the pointers restrict",
       "void f(double *[[|restrict]] y, double *x) {" + repeated(2, "y[#] = x[#] * 3;") + "}",
       {},
       {},
       "slp"},
      {"StoresByOrder",
       "load every value before the first store",
       "void f(double *y, double *x) {" + repeated(2, "double v# = x[#];") +
           repeated(2, "y[#] = [[x[#] |v#]] * 3;") + "}",
       {},
       {},
       "slp"},
  };
}

std::string describe(const Report &report) {
  std::string text;
  for (const LoopReport &loop : report.loops)
    text += fmt::format("loop: {}: {}: {}\n", loop.code, loop.reason, loop.hint);
  for (const RewriteReport &rewrite : report.rewrites)
    text +=
        fmt::format("{}: {}: {}: {}\n", rewrite.pass, rewrite.code, rewrite.reason, rewrite.hint);
  return text;
}

class Hints : public testing::TestWithParam<Remedy> {};

TEST_P(Hints, Works) {
  const Remedy &remedy = GetParam();
  const Engine engine({{"cpu", "x86-64-v3"}});
  const auto isRefused = [&](const Report &report) {
    const auto hasHint = [&](const auto &entry) {
      return !entry.code.empty() && entry.hint.find(remedy.hint) != std::string::npos;
    };
    return std::ranges::any_of(report.loops, hasHint) ||
           std::ranges::any_of(report.rewrites, hasHint);
  };
  const Report before =
      engine.emit(versionOf(remedy.source, false), Format::Ir, remedy.before).report;
  EXPECT_TRUE(isRefused(before)) << describe(before);

  const Report after = engine.emit(versionOf(remedy.source, true), Format::Ir, remedy.after).report;
  EXPECT_FALSE(isRefused(after)) << describe(after);
  const auto isWhole = [](const LoopReport &loop) {
    return loop.vectorized && loop.reason.empty();
  };
  const auto isSettled = [&](const LoopReport &loop) {
    return isWhole(loop) || loop.code == "other-loop-chosen";
  };
  const auto isApplied = [&](const RewriteReport &rewrite) {
    return rewrite.applied && rewrite.pass == remedy.pass;
  };
  EXPECT_TRUE(remedy.pass.empty() ? std::ranges::any_of(after.loops, isWhole) &&
                                        std::ranges::all_of(after.loops, isSettled)
                                  : std::ranges::any_of(after.rewrites, isApplied))
      << describe(after);
}

std::ostream &operator<<(std::ostream &out, const Remedy &remedy) { return out << remedy.name; }

INSTANTIATE_TEST_SUITE_P(Options, Hints, testing::ValuesIn(remediesByOptions()));
INSTANTIATE_TEST_SUITE_P(Calls, Hints, testing::ValuesIn(remediesForCalls()));
INSTANTIATE_TEST_SUITE_P(Values, Hints, testing::ValuesIn(remediesForValues()));
INSTANTIATE_TEST_SUITE_P(Control, Hints, testing::ValuesIn(remediesForControl()));
INSTANTIATE_TEST_SUITE_P(Sizes, Hints, testing::ValuesIn(remediesForSizes()));

} // namespace
} // namespace lanewise
