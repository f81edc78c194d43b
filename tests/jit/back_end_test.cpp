// The code generator is kept from one compile to the next, and must remember nothing.
#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

#include <array>

namespace lanewise {
namespace {

constexpr std::array sources{
    "void f(long n, float *x) { for (long i = 0; i < n; i++) x[i] = x[i] * 3 + 0.5f; }",
    "static const char t[] = \"abcdefgh\"; int g; int f(int k) { g++; return t[k & 7]; }",
    R"(__asm__(".macro twice\nnop\nnop\n.endm"); void f(void) { __asm__("twice"); })",
    "_Thread_local long t; double sin(double); double f(double x) { t++; return sin(x); }",
    "int f(int k, int *p) { switch (k) { case 0: return p[3]; case 1: p[1]++; break;"
    " case 2: return *p / 7; case 3: p[9] = 1; break; case 4: return 9; } return k; }",
};

TEST(BackEnd, GivesTheSameObjectWhateverCameBefore) {
  const Engine engine({{"cpu", "haswell"}, {"cache", "off"}});
  std::vector<std::string> objects;
  objects.reserve(sources.size());
  for (const char *source : sources)
    objects.push_back(engine.emit(source, Format::Object).code);
  for (const char *earlier : sources)
    for (size_t later = 0; later < sources.size(); ++later) {
      EXPECT_THAT(engine.emit(earlier, Format::Assembly).code, testing::HasSubstr("f:"));
      EXPECT_EQ(engine.emit(earlier, Format::Object).report.diagnostics.size(), 0U);
      EXPECT_EQ(engine.emit(sources[later], Format::Object).code, objects[later]) << earlier;
    }
}

TEST(BackEnd, WorksAfterAnError) {
  const Engine engine({{"cache", "off"}});
  const std::string object = engine.emit(sources[0], Format::Object).code;
  EXPECT_THROW((void)engine.emit("void f(void) { __asm__(\"nonsense\"); }", Format::Object), Error);
  EXPECT_EQ(engine.emit(sources[0], Format::Object).code, object);
}

TEST(BackEnd, AnInstructionWaitsForNoRegisterThatItIgnores) {
  const std::string source = R"(define <8 x i32> @f(<8 x i32> %late, <4 x i32> %a) {
  %high = shufflevector <4 x i32> %a, <4 x i32> poison,
      <8 x i32> <i32 poison, i32 poison, i32 poison, i32 poison, i32 0, i32 1, i32 2, i32 3>
  ret <8 x i32> %high
})";
  EXPECT_THAT(Engine().emit(source, Format::Assembly, {{"cpu", "x86-64-v3"}}).code,
              testing::HasSubstr("$1, %xmm1, %ymm1, %ymm0"));
}

TEST(BackEnd, AShortCallSavesNoRegisters) {
  const std::string code =
      Engine({{"cpu", "x86-64-v3"}})
          .emit("void f(long n, int *a, int *b, int *c, int *d) { for (long i = 0; i < n; i++) {"
                "a[i] += b[i]; c[i] -= d[i]; } }",
                Format::Assembly)
          .code;
  const size_t rest = code.find("f.long:");
  ASSERT_NE(rest, std::string::npos);
  EXPECT_THAT(code.substr(0, rest), testing::Not(testing::HasSubstr("push")));
  EXPECT_THAT(code.substr(rest), testing::HasSubstr("ymm"));
}

} // namespace
} // namespace lanewise
