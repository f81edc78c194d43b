#include "tests/expect_error.hpp"

#include <lanewise/lanewise.hpp>

namespace lanewise {
namespace {

/// After any refusal the engine still works, and nothing has been printed.
class BadInput : public testing::Test {
protected:
  void SetUp() override { testing::internal::CaptureStderr(); }
  void TearDown() override {
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_EQ(engine.compile("int f(int x) { return x + 1; }").function<int(int)>()(1), 2);
  }

  testing::AssertionResult refuses(std::string_view source,
                                   std::initializer_list<std::string_view> parts,
                                   ErrorCode code = ErrorCode::CompileError,
                                   const Options &options = {}) const {
    return failsWith(code, parts, [&] { std::ignore = engine.compile(source, options); });
  }

  Engine engine{{{"source-name", "kernel"}}};
};

TEST_F(BadInput, SyntaxErrorHasFileLineAndCaret) {
  const char *source = "int f(int x) {\n  return x + ;\n}";
  EXPECT_TRUE(refuses(source, {"kernel:2:14: error: expected expression", "return x + ;", "^"}));
  try {
    std::ignore = engine.compile(source);
  } catch (const Error &error) {
    ASSERT_EQ(error.diagnostics().size(), 1U);
    EXPECT_EQ(error.diagnostics()[0].line, 2U);
    EXPECT_EQ(error.diagnostics()[0].column, 14U);
    EXPECT_EQ(error.diagnostics()[0].message, "expected expression");
  }
}

TEST_F(BadInput, MissingHeader) { EXPECT_TRUE(refuses("#include <absent.h>", {"absent.h"})); }

TEST_F(BadInput, NoKernel) {
  EXPECT_TRUE(refuses("", {"no kernel"}));
  EXPECT_TRUE(refuses("static int f(void) { return 1; }", {"no kernel", "static"}));
  EXPECT_TRUE(refuses("declare void @f()", {"no kernel"}));
}

TEST_F(BadInput, BinaryData) { EXPECT_TRUE(refuses({"\177ELF\2\1\1\0\0", 9}, {"null byte"})); }

TEST_F(BadInput, IrThatDoesNotParse) {
  EXPECT_TRUE(refuses("define i32 @f() {\n  ret i64 0\n}", {"kernel:2:7: error", "^"}));
}

TEST_F(BadInput, IrThatDoesNotVerify) {
  const std::string source = R"(
define i32 @f() {
  %a = add i32 %b, 1
  %b = add i32 %a, 1
  ret i32 %a
})";
  EXPECT_TRUE(refuses(source, {"kernel:2: error: in @f", "dominate"}));
  // With this flag, LLVM's own reader aborts.
  EXPECT_TRUE(refuses(source + R"(
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3})",
                      {"dominate"}));
}

TEST_F(BadInput, DamagedBitcode) {
  EXPECT_TRUE(refuses("BC\xC0\xDE" + std::string(60, '\x35'), {"not bitcode that LLVM 22"}));
}

TEST_F(BadInput, ForeignTriple) {
  for (const std::string triple : {"aarch64-linux-gnu", "x86_64-pc-windows-msvc", "i686-linux-gnu",
                                   "x86_64-linux-gnux32", "nvptx64", "vax"})
    EXPECT_TRUE(refuses("target triple = \"" + triple + "\"\ndefine void @f() { ret void }",
                        {triple, "x86_64-linux-gnu"}));
}

TEST_F(BadInput, IntrinsicsThatTheCpuCannotRun) {
  const auto calling = [](const std::string &name) {
    return "declare i32 @" + name + "(i32, i32)\ndefine i32 @f(i32 %x) {\n  %r = call i32 @" +
           name + "(i32 %x, i32 %x)\n  ret i32 %r\n}";
  };
  EXPECT_TRUE(refuses(calling("llvm.aarch64.crc32w"), {"llvm.aarch64.crc32w", "another target"}));
  EXPECT_TRUE(refuses(calling("llvm.invented"), {"llvm.invented", "not an intrinsic"}));
  EXPECT_TRUE(refuses(calling("llvm.x86.bmi.pext.32"), {"needs bmi2"}, ErrorCode::CompileError,
                      {{"cpu", "x86-64-v2"}}));
  EXPECT_NE(engine.emit(calling("llvm.x86.bmi.pext.32"), Format::Assembly, {{"cpu", "x86-64-v3"}})
                .code.find("pext"),
            std::string::npos);
}

TEST_F(BadInput, ScalableVectors) {
  EXPECT_TRUE(refuses(R"(define void @f(ptr %p) {
  store <vscale x 4 x i32> zeroinitializer, ptr %p
  ret void
})",
                      {"'f'", "scalable"}));
  EXPECT_TRUE(refuses("define void @f(<vscale x 2 x i64> %v) { ret void }", {"scalable"}));
}

TEST_F(BadInput, AnIntrinsicOnWhichTheBackEndHangs) {
  EXPECT_TRUE(refuses(R"(define i32 @f(<4 x i32> %values, <4 x i1> %mask) {
  %last = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %values, <4 x i1> %mask, i32 0)
  ret i32 %last
})",
                      {"extract.last.active", "llvm.ctlz"}));
}

TEST_F(BadInput, ForeignRuntimeFeatures) {
  EXPECT_TRUE(refuses(R"(define void @f() gc "unheard-of" { ret void })", {"garbage collector"}));
  EXPECT_TRUE(refuses("define amdgpu_kernel void @f() { ret void }", {"calling convention"}));
}

TEST_F(BadInput, InlineAssembly) {
  EXPECT_TRUE(refuses("int f(int x) {\n  __asm__(\"bogus %0\" : \"+r\"(x));\n  return x;\n}",
                      {"kernel:2: error", "bogus"}));
  EXPECT_TRUE(refuses("__asm__(\"nonsense\"); void f(void) {}", {"nonsense"}));
  EXPECT_TRUE(refuses(R"(define i32 @f() {
  %r = call i32 asm "", "={nowhere}"()
  ret i32 %r
})",
                      {"kernel:2: error", "nowhere"}));
  EXPECT_TRUE(refuses("void f(void) { __asm__(\"movl $f, %eax\"); }", {"cannot link"},
                      ErrorCode::LoadError));
}

TEST_F(BadInput, SymbolsThatKernelsDoNotSee) {
  EXPECT_TRUE(refuses("int system(const char *), absent(void);\n"
                      "int f(void) { return system(\"true\") + absent(); }",
                      {"'system'", "'absent'", "register"}, ErrorCode::LoadError));
}

TEST_F(BadInput, CpuThatTheHostIsNot) {
  // No CPU has both of these families' extensions.
  const char *cpu = __builtin_cpu_supports("xop") ? "sapphirerapids" : "bdver2";
  EXPECT_FALSE(engine.emit("void f(void) {}", Format::Object, {{"cpu", cpu}}).code.empty());
  EXPECT_TRUE(refuses("void f(void) {}", {cpu, "lacks"}, ErrorCode::LoadError, {{"cpu", cpu}}));
}

TEST_F(BadInput, PastTheLimits) {
  EXPECT_TRUE(refuses(std::string((16 << 20) + 1, ' '), {"16 MiB"}, ErrorCode::TooLarge));
  EXPECT_TRUE(
      refuses("@g = global " + std::string(100000, '{'), {"256 deep"}, ErrorCode::TooLarge));
  EXPECT_TRUE(refuses("int x = " + std::string(100000, '('), {"nesting", "256"}));
}

TEST_F(BadInput, PragmaThatCrashesClangOnPurpose) {
  EXPECT_TRUE(refuses("#pragma clang __debug crash\n", {"no kernel"}));
}

} // namespace
} // namespace lanewise
