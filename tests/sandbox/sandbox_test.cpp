// The sandbox as a host of the library meets it. Kernels reach only for what a test has made.
#include "tests/expect_error.hpp"
#include "tests/scratch_folder.hpp"

#include <lanewise/sandbox.hpp>

#include <sys/resource.h>
#include <thread>

namespace lanewise {
namespace {

using namespace std::chrono_literals;
using enum ErrorCode;

constexpr const char *saxpy = "void saxpy(int n, float a, const float x[n], float y[n]) {\n"
                              "  for (int i = 0; i < n; i++) y[i] += a * x[i];\n"
                              "}\n";

std::int64_t resultOf(const Sandbox &sandbox, const std::string &source,
                      const Arguments &arguments = {}) {
  return std::get<std::int64_t>(sandbox.compile(source).call("f", arguments).result);
}

/// Whether calling `f` fails in this way, and leaves the sandbox working.
testing::AssertionResult stops(const Sandbox &sandbox, ErrorCode code, std::string_view cause,
                               const std::string &source, const Arguments &arguments = {}) {
  auto verdict = failsWith(code, {cause}, [&] { resultOf(sandbox, source, arguments); });
  EXPECT_EQ(resultOf(sandbox, "int f(void) { return 7; }"), 7);
  return verdict;
}

/// A kernel that makes one system call with these C expressions.
std::string systemCall(const std::string &number, const std::string &first = "0",
                       const std::string &second = "0") {
  return R"(long f(void) { long r; __asm__ volatile("syscall" : "=a"(r) : "a"()" + number +
         "L), \"D\"(" + first + "), \"S\"(" + second +
         R"(), "d"(0) : "rcx", "r11", "memory"); return r; })";
}

TEST(Sandbox, CallsAsTheEngineDoes) {
  const SandboxedModule module = Sandbox().compile(saxpy);
  const std::vector<float> x{1, 2, 3};
  std::vector<float> y{4, 5, 6};
  const CallResult call = module.call({}, {{"a", 2}, {"x", Array::view(x)}, {"y", Array::view(y)}});
  EXPECT_EQ(y, (std::vector<float>{6, 9, 12}));
  EXPECT_EQ(call.outputs.at("y").elements<float>().data(), y.data());
  EXPECT_EQ(module.call({}, {{"a", 2}, {"x", Array::view(x)}}).outputs.at("y").elements<float>()[2],
            6);
  EXPECT_EQ(
      module.call({}, {{"a", 2}, {"x", Array::zeros(Kind::Float32, 0)}}).outputs.at("y").size(), 0);
  EXPECT_TRUE(failsWith(BadArguments, {"'a'"}, [&] { module.call({}, {{"x", Array::view(x)}}); }));
}

TEST(Sandbox, EmitsAndReportsAsTheEngineDoes) {
  const Options options{{"cpu", "x86-64-v4"}, {"plans", "on"}};
  const std::string source = std::string("#warning look\n") + saxpy;
  const Emission ours = Sandbox().emit(source, Format::Object, options);
  const Emission theirs = Engine().emit(source, Format::Object, options);
  EXPECT_EQ(ours.code, theirs.code);
  EXPECT_EQ(ours.report.passes, theirs.report.passes);
  EXPECT_EQ(ours.report.diagnostics.at(0).rendered, theirs.report.diagnostics.at(0).rendered);
  EXPECT_EQ(ours.report.loops.at(0).plan, theirs.report.loops.at(0).plan);
  EXPECT_EQ(ours.report.kernels.at(0).parameters.at(2).extent, "n");
  EXPECT_GT(ours.report.timings.codegen, 0ns);
}

TEST(Sandbox, LoadsWhatTheJitLoads) {
  const Sandbox sandbox;
  const auto same = [&](const std::string &source, const Options &options = {}) {
    const auto expected = Engine().compile(source, options).call("f", {{"a", 3}}).result;
    const auto actual = sandbox.compile(source, options).call("f", {{"a", 3}}).result;
    EXPECT_EQ(std::get<double>(actual), std::get<double>(expected)) << source;
  };
  same("#include <math.h>\n"
       "double f(int a) { double s = 0; for (int i = 0; i < 99 * a; i++) s += sin(i); return s; }",
       {{"fp", "relaxed"}});
  for (const char *cpu : {"native", "x86-64"})
    same("#include <math.h>\n"
         "double f(int a) { double s = 0; for (int i = 0; i < 99 * a; i++) s += sin(exp(i)); "
         "return s; }",
         {{"fp", "portable"}, {"cpu", cpu}});
  same("#include <math.h>\n"
       "static double (*volatile table[])(double) = {cbrt, exp};\n"
       "double f(int a) { return table[a % 2](a); }");
  same("static int order;\n"
       "static volatile int ten = 10;\n"
       "__attribute__((constructor)) static void c(void) { order = order * ten + 3; }\n"
       "__attribute__((constructor(300))) static void b(void) { order = order * ten + 2; }\n"
       "__attribute__((constructor(200))) static void a(void) { order = order * ten + 1; }\n"
       "double f(int a) { return order; }");
  same("__attribute__((common)) int shared; extern int absent __attribute__((weak));\n"
       "_Thread_local int own = 5; _Alignas(16384) char wide[3]; char *volatile at = wide;\n"
       "double f(int a) { return (shared += a) + (own += a) + !&absent + (long)at % 16384; }");
  same("double f(int a) { volatile _Float16 h = a; return ((__int128)a << 90) / (a + 4) * h; }",
       {{"cpu", "x86-64"}});
  same("#include <math.h>\n"
       "double f(int a) { switch (a) { case 0: return sin(a); case 1: return a; case 2: return "
       "cos(a); case 3: return tan(a); case 4: return 9; } return 0; }");
  same("#include <ctype.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
       "double f(int a) { char *s = malloc(1 << 20); snprintf(s, 99, \"%g%s\", a / 7.0, "
       "strerror(a)); s = realloc(s, 1 << 24); double r = atof(s) + toupper(s[9]); free(s); "
       "return r; }");
  same("define double @f(i32 %a) {\n %r = sitofp i32 %a to double\n ret double %r\n}");
  EXPECT_TRUE(
      stops(sandbox, LoadError, "'absent'", "int absent(void); int f(void) { return absent(); }"));
}

TEST(Sandbox, EachCallStartsFreshAndKeepsWhatItPrints) {
  const SandboxedModule module = Sandbox().compile(R"(#include <stdio.h>
int f(int lines) {
  static int calls;
  while (lines--) printf("line %d\n", lines);
  fputs("end", stderr);
  return ++calls;
})");
  EXPECT_EQ(module.call({}, {{"lines", 2}}).printed, "line 1\nline 0\nend");
  const CallResult flood = module.call({}, {{"lines", 100'000}});
  EXPECT_EQ(flood.printed.size(), 65536);
  EXPECT_EQ(std::get<std::int64_t>(flood.result), 1);
}

TEST(Sandbox, NamesEachCrash) {
  const Sandbox sandbox;
  std::vector<int> x{1, 2, 3};
  const Arguments array{{"x", Array::view(x)}};
  EXPECT_TRUE(
      stops(sandbox, KernelCrashed, "address 0x8", "int f(void) { return *(volatile int *)8; }"));
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "past the end of 'x'",
                    "int f(int *x) { x[0] = 9; return x[3]; }", array));
  EXPECT_EQ(x[0], 1) << "a failed call must change nothing";
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "before the start of 'x'",
                    "int f(int *x) { return x[-5000]; }", array));
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "past the end of 'x' or 'y'",
                    "int f(int *x, int *y) { return y[3]; }",
                    {{"x", Array::view(x)}, {"y", Array::view(x)}}));
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "wrote to 'x'",
                    "int f(const int *x) { return *(int *)x = 2; }", array));
  EXPECT_TRUE(
      stops(sandbox, KernelCrashed, "by zero", "int f(int a) { return 700 / a; }", {{"a", 0}}));
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "trap", "int f(void) { __builtin_trap(); }"));
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "stack overflow",
                    "int f(void) { volatile int a = 1; return a ? f() + a : 0; }"));
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "stack overflow",
                    "int f(int a) { volatile char b[1 << 26]; b[a] = 1; return b[a]; }",
                    {{"a", 0}}));
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "abort",
                    "#include <stdlib.h>\n"
                    "int f(void) { void *volatile p = malloc(9); free(p); free(p); return 0; }"));
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "ended its process", systemCall("231")));
  EXPECT_TRUE(stops(sandbox, KernelCrashed, "trap",
                    "__attribute__((constructor)) static void c(void) { __builtin_trap(); }\n"
                    "int f(void) { return 0; }"));
}

TEST(Sandbox, StopsARunAtItsLimits) {
  SandboxSettings settings;
  settings.runMemory = 16 << 20;
  const Sandbox small(settings);
  EXPECT_TRUE(stops(small, OutOfMemory, "16 MiB",
                    "#include <stdlib.h>\n"
                    "int f(void) { for (;;) *(volatile char *)malloc(1 << 20) = 1; }"));
  EXPECT_TRUE(stops(small, OutOfMemory, "16 MiB",
                    "char big[1 << 28]; int f(int a) { return big[a]; }", {{"a", 1}}));
  EXPECT_EQ(resultOf(small, "int f(long n, char x[n]) { return ++x[n - 1]; }", {{"n", 1 << 26}}), 1)
      << "arrays do not count";

  settings.runTimeout = 100ms;
  const Sandbox quick(settings);
  for (const char *source : {"int f(void) { for (;;) {} }",
                             "#include <stdio.h>\nint f(void) { for (;;) puts(\"more\"); }"})
    EXPECT_TRUE(failsWith(Timeout, {"run timeout of 0.1 s"}, [&] { resultOf(quick, source); }));
}

/// Whether a host that can write no byte to a file, not even to its log, gets an error and goes on.
bool bearsALimitOnFiles() {
  const rlimit none{0, 0};
  setrlimit(RLIMIT_FSIZE, &none);
  std::ignore = Engine().compile(saxpy, {{"log", "on"}});
  return stops(Sandbox(), TooLarge, "ulimit -f", "int f(int x[4]) { return 1; }");
}

TEST(Sandbox, RaisesNoSignalAtTheLimitOnFileSize) {
  // The child's standard error is a file.
  EXPECT_EXIT(_exit(bearsALimitOnFiles() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(Sandbox, AKernelMakesNoSystemCall) {
  const Sandbox sandbox;
  const ScratchFolder folder;
  const std::string path = '"' + folder.write("mine", "text").string() + '"';
  EXPECT_TRUE(stops(sandbox, ForbiddenCall, "(open)", systemCall("2", path)));
  EXPECT_TRUE(stops(sandbox, ForbiddenCall, "(unlink)", systemCall("87", path)));
  EXPECT_TRUE(stops(sandbox, ForbiddenCall, "(execve)", systemCall("59", path)));
  EXPECT_TRUE(stops(sandbox, ForbiddenCall, "(socket)", systemCall("41", "1", "1")));
  EXPECT_TRUE(stops(sandbox, ForbiddenCall, "(fork)", systemCall("57")));
  // `getpid` is allowed, but not by way of another ABI.
  EXPECT_GT(resultOf(sandbox, systemCall("39")), 0);
  EXPECT_TRUE(stops(sandbox, ForbiddenCall, "forbids", systemCall("0x40000027")));
  EXPECT_EQ(folder.read("mine"), "text");
}

TEST(Sandbox, TheCompilerSeesOnlyStandardHeaders) {
  const Sandbox sandbox;
  std::string all;
  std::istringstream names(
      "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal "
      "stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath "
      "threads time uchar wchar wctype immintrin x86intrin nmmintrin");
  for (std::string name; names >> name;)
    all += "#include <" + name + ".h>\n";
  for (const char *macros : {"", "#define _GNU_SOURCE\n#define _FORTIFY_SOURCE 2\n"})
    EXPECT_EQ(resultOf(sandbox, macros + all + "int f(void) { return INT8_MAX; }"), 127);

  const ScratchFolder folder;
  const std::string path = folder.write("mine.h", "1").string();
  for (const std::string &line :
       {"int a =\n#include \"" + path + "\"\n;", "int a =\n#include <../.." + path + ">\n;",
        "char a[] = {\n#embed \"" + path + "\"\n};",
        R"(__asm__(".data\n.incbin \")" + path + R"(\"\n.text");)"}) {
    const std::string source = line + "\nint f(void) { return 0; }";
    EXPECT_NO_THROW(std::ignore = Engine().compile(source)) << source;
    EXPECT_TRUE(stops(sandbox, CompileError, "mine.h", source));
  }
  EXPECT_TRUE(failsWith(BadOption, {"include"}, [&] {
    std::ignore = sandbox.compile(saxpy, {{"include", folder.path().string()}});
  }));
}

TEST(Sandbox, SurvivesTheCompiler) {
  SandboxSettings settings;
  settings.compileMemory = 64 << 20;
  const Sandbox sandbox(settings);
  EXPECT_TRUE(stops(sandbox, CompileError, "undeclared identifier", "int f(void) { return b; }"));
  EXPECT_TRUE(stops(sandbox, CompilerCrashed, "the compiler crashed",
                    "int f(int a) { return " + std::string(500'000, '!') + "a; }"));
  EXPECT_TRUE(stops(sandbox, CompileError, "invalid register",
                    "define i64 @f() {\n %r = call i64 @llvm.read_register.i64(metadata !0)\n"
                    " ret i64 %r\n}\n!0 = !{!\"none\"}"));
  EXPECT_TRUE(stops(sandbox, OutOfMemory, "compile memory limit of 64 MiB",
                    "__asm__(\".data\\n.fill 1000000000, 1, 1\"); int f(void) { return 0; }"));

  settings = {};
  settings.compileTimeout = 100ms;
  std::string endless = "#define M0 1\n";
  for (int level = 1; level < 40; ++level)
    endless += "#define M" + std::to_string(level) + " M" + std::to_string(level - 1) + " + M" +
               std::to_string(level - 1) + "\n";
  EXPECT_TRUE(failsWith(Timeout, {"compile timeout of 0.1 s"}, [&] {
    std::ignore = Sandbox(settings).compile(endless + "#if M39\n#endif");
  }));
}

TEST(Sandbox, ServesManyThreads) {
  const SandboxedModule module = Sandbox().compile("int f(int a) { return 1000 / (a % 10); }");
  std::vector<std::jthread> threads(6);
  for (std::jthread &thread : threads)
    thread = std::jthread([&] {
      for (int a = 0; a < 100; ++a) {
        const auto call = [&] {
          return std::get<std::int64_t>(module.call({}, {{"a", a}}).result);
        };
        if (a % 10)
          EXPECT_EQ(call(), 1000 / (a % 10));
        else
          EXPECT_TRUE(failsWith(KernelCrashed, {"by zero"}, call));
      }
    });
}

TEST(Sandbox, SaysWhyItCannotStart) {
  const ScratchFolder folder;
  SandboxSettings settings;
  settings.workerFolder = folder.path();
  EXPECT_TRUE(failsWith(SandboxError, {"lanewise-compiler", "No such file"},
                        [&] { std::ignore = Sandbox(settings); }));
}

} // namespace
} // namespace lanewise
