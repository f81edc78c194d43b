// What target=aarch64 emits and refuses. The differential test runs the code.
#include "tests/expect_error.hpp"

#include <lanewise/lanewise.hpp>
#include <lanewise/sandbox.hpp>

#include <gmock/gmock.h>

namespace lanewise {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char *saxpy = "void f(int n, float a, const float *x, float *restrict y) {\n"
                              "  for (int i = 0; i < n; i++) y[i] += a * x[i];\n"
                              "}";

Options neon(std::string_view cpu = "native") { return {{"target", "aarch64"}, {"cpu", cpu}}; }

std::string assembly(const std::string &source, const Options &options = neon()) {
  return Engine().emit(source, Format::Assembly, options).code;
}

std::string dot(const std::string &left, const std::string &right) {
  return "int f(int n, const " + left + " *a, const " + right +
         " *b) {\n"
         "  int sum = 0;\n"
         "  for (int i = 0; i < n; i++) sum += a[i] * b[i];\n"
         "  return sum;\n"
         "}";
}

TEST(AArch64, VectorizesForNeon) {
  const Emission emission = Engine().emit(saxpy, Format::Assembly, neon());
  EXPECT_THAT(emission.code, testing::ContainsRegex(R"(fmla\s+v[0-9]+\.4s)"));
  EXPECT_EQ(emission.report.cpu, "generic");
  EXPECT_TRUE(emission.report.loops.at(0).vectorized);
}

TEST(AArch64, UsesTheDotProductsThatTheCpuHas) {
  EXPECT_THAT(assembly(dot("signed char", "signed char"), neon("neoverse-n1")),
              HasSubstr("\tsdot"));
  EXPECT_THAT(assembly(dot("char", "char"), neon("neoverse-n1")), HasSubstr("\tudot"));
  EXPECT_THAT(assembly(dot("signed char", "char"), neon("neoverse-v2")), HasSubstr("\tusdot"));
  EXPECT_THAT(assembly(dot("signed char", "char"), neon("neoverse-n1")), Not(HasSubstr("dot")));
  EXPECT_THAT(assembly(dot("short", "short")), testing::ContainsRegex("\t(smull|smlal)"));
}

TEST(AArch64, KeepsTablesInRegisters) {
  const std::string source =
      "void f(int n, const char t[restrict static 256], char *restrict x) {\n"
      "  for (int i = 0; i < n; i++) x[i] = t[x[i]];\n"
      "}";
  EXPECT_THAT(assembly(source), HasSubstr("\ttbl"));
}

TEST(AArch64, HasItsOwnTypesAndHeaders) {
  const std::string source = "#include <math.h>\n#include <limits.h>\n"
                             "_Static_assert(CHAR_MIN == 0 && __LDBL_MANT_DIG__ == 113, \"\");\n"
                             "float f(float x) { return sqrtf(x); }";
  EXPECT_THAT(assembly(source), HasSubstr("fsqrt"));
  EXPECT_THAT(Sandbox().emit(source, Format::Assembly, neon()).code, HasSubstr("fsqrt"));
}

TEST(AArch64, CallsNoVectorMath) {
  const std::string source = "#include <math.h>\n"
                             "void f(int n, float *x) { while (n--) x[n] = sinf(x[n]); }";
  for (const char *vectorizer : {"own", "llvm"})
    EXPECT_THAT(assembly(source, neon().set("fp", "relaxed").set("vectorizer", vectorizer)),
                Not(HasSubstr("_ZGV")));
}

TEST(AArch64, ReadsItsOwnIr) {
  const std::string ir = Engine().emit(dot("char", "char"), Format::Ir, neon("neoverse-n1")).code;
  EXPECT_THAT(assembly(ir, neon("neoverse-n1")), HasSubstr("udot"));
  EXPECT_TRUE(failsWith(ErrorCode::CompileError, {"needs dotprod"}, [&] { assembly(ir); }));
  EXPECT_TRUE(failsWith(ErrorCode::CompileError, {"option target"}, [&] { assembly(ir, {}); }));
}

TEST(AArch64, RefusesWhatBelongsToX86) {
  for (const char *ir : {"define x86_fp80 @f(x86_fp80 %x) { ret x86_fp80 %x }",
                         "define x86_regcallcc void @f() { ret void }",
                         "define void @f() {\n call void @llvm.x86.sse2.pause()\n ret void\n}"})
    EXPECT_TRUE(failsWith(ErrorCode::CompileError, {"another target"}, [&] { assembly(ir); }));
}

TEST(AArch64, NeedsACpuOfItsOwn) {
  EXPECT_TRUE(failsWith(ErrorCode::BadOption, {"znver4", "target to x86-64"},
                        [] { assembly(saxpy, neon("znver4")); }));
  EXPECT_TRUE(failsWith(ErrorCode::BadOption, {"cortex-a72", "target to aarch64"},
                        [] { assembly(saxpy, {{"cpu", "cortex-a72"}}); }));
}

TEST(AArch64, IsNeverRunHere) {
  const Engine engine({{"cache", "memory"}});
  const std::string object = engine.emit(saxpy, Format::Object, neon()).code;
  for (const Engine &each : {Engine(), engine})
    EXPECT_TRUE(failsWith(ErrorCode::LoadError, {"AArch64"},
                          [&] { std::ignore = each.compile(saxpy, neon()); }));
  EXPECT_TRUE(failsWith(ErrorCode::LoadError, {"AArch64"},
                        [&] { std::ignore = Sandbox().compile(saxpy, neon()); }));
  EXPECT_TRUE(failsWith(ErrorCode::LoadError, {"aarch64"},
                        [&] { std::ignore = engine.load(object, R"({"linkage":{}})"); }));
}

} // namespace
} // namespace lanewise
