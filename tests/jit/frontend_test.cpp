#include "tests/scratch_folder.hpp"

#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

#include <array>

namespace lanewise {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view answerInC = "// The answer.\nint answer(void) {\n  return 42;\n}\n";
constexpr std::string_view answerInIr = "; The answer.\ndefine i32 @answer() {\n  ret i32 42\n}\n";

int answerOf(const Module &module) { return module.function<int()>("answer")(); }

std::string irOf(std::string_view source, const Options &options = {}) {
  return Engine().emit(source, Format::Ir, options).code;
}

TEST(Frontend, TellsTheLanguageFromTheSource) {
  EXPECT_EQ(answerOf(Engine().compile(answerInC)), 42);
  EXPECT_EQ(answerOf(Engine().compile(answerInIr)), 42);
  EXPECT_THROW(std::ignore = Engine().compile(answerInIr, {{"language", "c"}}), Error);
}

TEST(Frontend, ReadsFilesAsEditorsSaveThem) {
  for (const std::string_view source : {answerInC, answerInIr}) {
    std::string crlf;
    std::string utf16 = "\xFF\xFE";
    for (const char character : source) {
      crlf += character == '\n' ? "\r\n" : std::string{character};
      utf16 += {character, '\0'};
    }
    for (const std::string &saved : {crlf, "\xEF\xBB\xBF" + crlf, utf16})
      EXPECT_EQ(answerOf(Engine().compile(saved)), 42) << saved;
  }
}

TEST(Frontend, FindsHeadersBesideTheFileAndOnThePath) {
  const ScratchFolder folder;
  folder.write("odd näme/beside.h", "#define FORTY 40\n");
  folder.write("far/far.h", "#define ONE 1\n");
  const auto file = folder.write("odd näme/-a b.c", R"(#include "beside.h"
#include <far.h>
int answer(void) { return FORTY + ONE + GIVEN; })");
  const Options options{{"include", (folder.path() / "far").native()}, {"define", "GIVEN"}};
  EXPECT_EQ(answerOf(Engine().compileFile(file, options)), 42);
}

TEST(Frontend, KeepsWarningsInTheReport) {
  const Module module = Engine().compile("int f(int x) {\n  x == 1;\n  return x;\n}");
  const Diagnostic &warning = module.report().diagnostics.at(0);
  EXPECT_EQ(warning.severity, Severity::Warning);
  EXPECT_EQ(warning.line, 2U);
}

TEST(Frontend, KeepsWhatTheVectorizerNeedsOfC) {
  const std::string ir = irOf(R"(#include <math.h>
float f(const float t[static 256], float *restrict y, int i) { return *y = sqrtf(t[i]) * t[0] + t[1]; })");
  for (const char *part :
       {"dereferenceable(1024)", "noalias", "!tbaa", "llvm.sqrt", "llvm.fmuladd"})
    EXPECT_THAT(ir, HasSubstr(part));
}

TEST(Frontend, StrictCodeFusesOnlyWhatCContracts) {
  const auto assembly = [](std::string_view source) {
    return Engine().emit(source, Format::Assembly, {{"cpu", "x86-64-v3"}}).code;
  };
  EXPECT_THAT(assembly("float f(float a, float b, float c) { return a * b + c; }"),
              HasSubstr("vfmadd"));
  EXPECT_THAT(assembly("float f(float a, float b, float c) { float p = a * b; return p + c; }"),
              Not(HasSubstr("vfmadd")));
}

TEST(Frontend, OptionsOverrideTheCpuAndOptnoneOfIr) {
  const std::string ir = irOf(R"(define i32 @f(i32 %x) #0 {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %back = load i32, ptr %slot
  ret i32 %back
}
attributes #0 = { noinline optnone "target-cpu"="knl" "target-features"="+avx512f" })",
                              {{"cpu", "x86-64-v2"}});
  EXPECT_THAT(ir, HasSubstr("ret i32 %x"));
  EXPECT_THAT(ir, HasSubstr(R"("target-cpu"="x86-64-v2")"));
  EXPECT_THAT(ir, Not(ContainsRegex("optnone|avx512f")));
  EXPECT_THAT(ir, ContainsRegex("target triple = .x86_64"));
}

TEST(Frontend, LoadsIrOfOtherFrontEnds) {
  // Typed pointers, no real triple, a shared definition, and an import marked as nearby.
  const Module module = Engine().compile(R"(target triple = "unknown-unknown-unknown"
$twice = comdat any
declare dso_local double @cbrt(double)
define linkonce_odr double @twice(double %x) comdat {
  %r = fadd double %x, %x
  ret double %r
}
define hidden double @f(double* %p) {
  %x = load double, double* %p
  %root = call double @cbrt(double %x)
  %r = call double @twice(double %root)
  ret double %r
})");
  const double eight = 8;
  EXPECT_EQ(module.function<double(const double *)>()(&eight), 4);
}

TEST(Frontend, LoadsClangsTextAndBitcode) {
  const ScratchFolder folder;
  folder.write("k.c", "void scale(int n, const short *x, float *y) {\n"
                      "  for (int i = 0; i < n; i++) y[i] = 2 * x[i];\n}\n");
  for (const std::string flags : {"-O0 -S", "-O0 -c", "-O1 -g -S", "-O1 -g -c -fno-pic"}) {
    ASSERT_EQ(folder.shell(LLVM_TOOLS "/clang -emit-llvm k.c -o k.out " + flags).status, 0);
    const Module module = Engine().compile(folder.read("k.out"));
    const std::array<short, 3> x{1, 2, 3};
    std::array<float, 3> y{};
    module.function<void(int, const short *, float *)>()(3, x.data(), y.data());
    EXPECT_THAT(y, testing::ElementsAre(2, 4, 6)) << flags;

    const std::vector<Parameter> &parameters = module.signature().parameters;
    EXPECT_EQ(parameters[1].type.kind, Kind::Int16) << flags;
    EXPECT_TRUE(parameters[1].type.readOnly) << flags;
    EXPECT_EQ(parameters[2].type.kind, Kind::Float32) << flags;
    EXPECT_FALSE(parameters[2].type.readOnly) << flags;
    EXPECT_EQ(module.report().loops.size(), 1U) << flags;
  }
}

TEST(Frontend, TimesEachPhase) {
  const Timings timings = Engine().compile(answerInC).report().timings;
  for (const auto phase : {timings.frontend, timings.optimize, timings.codegen, timings.link})
    EXPECT_GT(phase.count(), 0);
  EXPECT_LE(timings.frontend + timings.optimize + timings.vectorize + timings.codegen +
                timings.link,
            timings.total);
}

} // namespace
} // namespace lanewise
