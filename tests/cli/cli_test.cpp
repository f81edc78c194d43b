#include "tests/cli/cli_fixture.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace lanewise {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Cli, EveryExampleInTheHelpWorks) {
  for (const std::string command : {"", "run", "check", "bench", "explain", "compile"}) {
    std::istringstream help(output(command + " --help"));
    unsigned examples = 0;
    for (std::string line; std::getline(help, line);)
      if (line.starts_with("  lanewise ")) {
        const auto outcome = shell(line);
        EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
        ++examples;
      }
    EXPECT_GE(examples, 2U) << command;
  }
}

TEST_F(Cli, RunPrintsResultAndOutputs) {
  EXPECT_EQ(output("run examples/saxpy.c a=2 'x=[1,2,3]' 'y=[4,5,6]'"), "y = [6, 9, 12]\n");
  EXPECT_EQ(output("run examples/statistics.c dot 'x=[1,2,3]' 'y=[4,5,6]'"), "result = 32\n");
  EXPECT_EQ(output("run - a=1 'x=range(100)' < examples/saxpy.c"),
            "y = [0, 1, 2, 3, 4, ..., 98, 99]  (100 of float32)\n");
  folder.write("in/k.h", "#define STEP (A + B)\n");
  folder.write("k.c", "#include <k.h>\nvoid f(char *s) { for (; *s; s++) *s += STEP; }");
  EXPECT_EQ(output(R"(run -DA -I in k.c -D B=0 's="HAL"')"), "s = \"IBM\"\n");
}

TEST_F(Cli, RunAsJsonIsExactAndOnlyJson) {
  folder.write("k.c", R"(#include <stdio.h>
unsigned long f(int n, double d[n], float *s) { puts("noise"); return -1; })");
  const auto outcome = shell("lanewise run k.c --json 'd=[0.1,5e-324,-0,nan,inf,-inf]' 's=[0.1]'");
  EXPECT_EQ(outcome.err, "noise\n");
  const json answer = json::parse(outcome.out);
  EXPECT_EQ(answer["result"].get<std::uint64_t>(), ~0UL);
  EXPECT_EQ(answer["outputs"]["d"], json({0.1, 5e-324, 0, "NaN", "Infinity", "-Infinity"}));
  EXPECT_TRUE(std::signbit(answer["outputs"]["d"][2].get<double>()));
  EXPECT_EQ(answer["outputs"]["s"][0].get<double>(), double{0.1F});
  EXPECT_TRUE(answer["timings"]["codegen_ms"].is_number());
  EXPECT_TRUE(json::parse(output("run examples/saxpy.c a=1 x=[] --json")).at("result").is_null());
}

TEST_F(Cli, SavedArraysReadBack) {
  std::ignore = output("run examples/saxpy.c --save y=y.npy a=2 'x=range(5)'");
  EXPECT_EQ(output("run examples/statistics.c sum x=@y.npy"), "result = 20\n");
  EXPECT_THAT(failure(1, "run examples/saxpy.c a=2 'x=[1]' --save x=x.npy"), HasSubstr("an input"));
  folder.write("y.npy", folder.read("y.npy").substr(0, 130));
  EXPECT_THAT(failure(1, "run examples/statistics.c sum x=@y.npy"), HasSubstr("not a valid .npy"));
}

TEST_F(Cli, SaveHeedsTheExtension) {
  std::ignore = output("run examples/saxpy.c --save y=y.raw --save y=y.BIN a=2 'x=[1,2]'");
  EXPECT_EQ(folder.read("y.raw"), std::string("\0\0\0\x40\0\0\x80\x40", 8));
  EXPECT_EQ(output("run examples/statistics.c sum x=@y.BIN"), "result = 6\n");

  folder.write("k.c", "void f(int y[1]) { __builtin_trap(); }");
  folder.write("y.png", "precious");
  EXPECT_THAT(failure(1, "run k.c --tune --save y=y.png"), HasSubstr("does not write .png files"));
  EXPECT_EQ(folder.read("y.png"), "precious");
  EXPECT_THAT(failure(1, "run k.c --save y=y.npy --save y=./y.npy"), HasSubstr("of its own"));
}

TEST_F(Cli, ReadsNumbersFromStandardInputOnce) {
  folder.write("x.dat", "1.5\n2.5\n3.5\n4.5\n");
  EXPECT_EQ(output("run examples/statistics.c sum x=@- < x.dat"), "result = 12\n");
  EXPECT_EQ(shell("cat x.dat | lanewise run examples/statistics.c sum x=@- --tune=0.1").out,
            "result = 12\n");
  EXPECT_THAT(failure(1, "run examples/saxpy.c a=1 x=@- y=@- < x.dat"), HasSubstr("read already"));
}

TEST_F(Cli, FaultsExitWithOne) {
  folder.write("bad.c", "int f(void) {\n  return 1 +;\n}\n");
  EXPECT_THAT(failure(1, "run bad.c"), StartsWith("bad.c:2:13: error: expected expression\n"
                                                  "    2 |   return 1 +;\n"
                                                  "      |             ^\n"));
  EXPECT_THAT(failure(1, "explain absent.c"), HasSubstr("cannot read 'absent.c'"));
  EXPECT_THAT(failure(1, "run examples/statistics.c"), HasSubstr("sum, count_above, dot"));
  EXPECT_THAT(failure(1, "run examples/saxpy.c n=9 a=1 'x=[1]'"), HasSubstr("'x' has 1 element,"));
  EXPECT_THAT(failure(1, "run examples/saxpy.c a=1 a=2"), HasSubstr("given twice"));
  EXPECT_THAT(failure(1, "run examples/saxpy.c '\033[2J'"), HasSubstr("'\\x1b[2J'"));
  EXPECT_THAT(failure(1, "explain examples/saxpy.c > /dev/full"), HasSubstr("cannot write"));
}

TEST_F(Cli, ACrashingKernelIsAFault) {
  folder.write("k.c", R"(int at(const int *x, int i) { return x[i]; }
int divide(int a, int b) { return a / b; }
int deep(int n) { volatile int keep = n; return deep(n + 1) / (keep | 1); })");
  EXPECT_EQ(output("run k.c at 'x=[7,8]' i=1"), "result = 8\n");
  EXPECT_THAT(failure(1, "run k.c at 'x=[7,8]' i=2"), HasSubstr("outside its arrays"));
  EXPECT_THAT(failure(1, "check k.c divide a=1 b=0"), HasSubstr("by zero"));
  const auto overflow = shell("ulimit -s 4096; lanewise run k.c deep n=0");
  EXPECT_EQ(overflow.status, 1);
  EXPECT_THAT(overflow.err, HasSubstr("out of stack"));
}

TEST_F(Cli, BadUsageExitsWithTwo) {
  EXPECT_THAT(failure(2, ""), HasSubstr("Usage:"));
  EXPECT_THAT(failure(2, "explian x.c"), HasSubstr("did you mean 'explain'"));
  EXPECT_THAT(failure(2, "run"), HasSubstr("lanewise run --help"));
  EXPECT_THAT(failure(2, "run x.c --fp=fast"), HasSubstr("strict, portable, relaxed"));
  EXPECT_THAT(failure(2, "run x.c a=1 b"), HasSubstr("NAME=VALUE"));
  EXPECT_THAT(failure(2, "compile x.c --emit=exe"), HasSubstr("ir, asm, obj"));
  EXPECT_THAT(failure(2, "explain x.c --plan=svg"), HasSubstr("text or dot"));
}

TEST_F(Cli, ChecksReferenceLacksTheBackEndsFaults) {
  for (const auto &[call, workaround] :
       {std::pair{"swap_into_lane.c 'pairs=rand(66)' 'which=rand(33)' n=33 fresh=777",
                  "lane-updates"},
        std::pair{"repeats_by_two.c 'out=zeros(128)' 'in=range(128)' n=128", "odd-rotations"}}) {
    const std::string command =
        std::string("check --cpu x86-64-v2 --vectorizer none '" LANEWISE_ROOT
                    "'/tests/kernels/traps/") +
        call;
    EXPECT_THAT(output(command), HasSubstr("agrees"));
    EXPECT_THAT(shell("lanewise " + command + " --skip-workaround " + workaround).out,
                HasSubstr("differs"));
  }
}

TEST_F(Cli, CheckTellsAgreementFromDisagreement) {
  EXPECT_THAT(output("check examples/saxpy.c a=2 'x=rand(1003)'"),
              StartsWith("y  identical: 1003 values\n"));
  // The two builds live at different addresses.
  folder.write("k.c", "void f(long y[2]) { y[1] = (long)&f; }");
  const auto outcome = shell("lanewise check k.c");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, StartsWith("y  differs: 1 of 2 values; the first, at [1], is "));
  const json answer = json::parse(shell("lanewise check k.c --json").out);
  EXPECT_EQ(answer["agree"], false);
  EXPECT_EQ(answer["values"][0]["first_wrong"]["index"], 1);
}

TEST_F(Cli, BenchRunsAllThreeBuilds) {
  EXPECT_THAT(output("bench - a=2 'x=rand(100)' < examples/saxpy.c"),
              ContainsRegex("\nown .*\nllvm .*\nnone .* 1.00x"));
  const json answer = json::parse(output("bench examples/statistics.c dot 'x=[1]' 'y=[2]' --json"));
  for (const char *vectorizer : {"own", "llvm", "none"})
    EXPECT_GT(answer["vectorizers"][vectorizer]["call_ns"].get<double>(), 0);
}

TEST_F(Cli, ExplainGivesEachLoopALine) {
  const std::string text = output("explain examples/statistics.c --cpu=x86-64-v3");
  EXPECT_EQ(std::ranges::count(text, '\n'), 4);
  EXPECT_THAT(text, ContainsRegex("statistics.c:15:3: count_above +vectorized: [0-9]+ lanes"));
  EXPECT_THAT(output("explain examples/saxpy.c --vectorizer=none"),
              StartsWith("examples/saxpy.c:5:3: saxpy  scalar: vectorization is off. Hint: "));

  const json loop = json::parse(output("explain examples/saxpy.c --width=4 --json"))["loops"][0];
  EXPECT_EQ(loop["function"], "saxpy");
  EXPECT_EQ(loop["line"], 5);
  EXPECT_EQ(loop["vectorized"], true);
  EXPECT_EQ(loop["width"], 4);
  EXPECT_TRUE(loop.at("reason").is_null());
  EXPECT_TRUE(loop.at("hint").is_null());
}

TEST_F(Cli, ExplainPrintsPlansOnlyWhenAsked) {
  EXPECT_THAT(output("explain examples/saxpy.c"), testing::Not(HasSubstr("load")));
  EXPECT_THAT(output("explain --plan examples/saxpy.c"), HasSubstr("load"));
  EXPECT_THAT(output("explain examples/saxpy.c --plan=dot"), StartsWith("digraph"));
}

TEST_F(Cli, CompileWritesEachFormat) {
  EXPECT_THAT(output("compile examples/saxpy.c --emit=asm"), HasSubstr("saxpy:"));
  EXPECT_EQ(output("compile examples/saxpy.c --emit=obj -o k.o"), "");
  EXPECT_THAT(folder.read("k.o"), StartsWith("\177ELF"));
  EXPECT_EQ(output("compile examples/saxpy.c --emit=ir -o k.ll"), "");
  EXPECT_THAT(output("run k.ll n=1 a=2 'x=float32:[3]' 'y=float32:[1]'"), HasSubstr("y = [7]\n"));
}

TEST_F(Cli, ThreadedObjectsLinkWithOpenMp) {
  folder.write(
      "k.c",
      "long f(long n) { long s = 0; for (long i = 0; i < n; i++) s += i * i % 7; return s; }");
  folder.write("main.c", "long f(long); int main(void) { return f(7000000) != 14000000; }");
  EXPECT_THAT(output("explain k.c --threads=2"), HasSubstr("split among 2 threads"));
  EXPECT_EQ(output("compile k.c --threads=2 --emit=obj -o k.o"), "");
  EXPECT_THAT(shell("gcc main.c k.o -lm").err, HasSubstr("GOMP_parallel"));
  EXPECT_EQ(shell("gcc main.c k.o -fopenmp -lm && ./a.out").status, 0);
}

TEST_F(Cli, CompileLosesNothing) {
  folder.write("bad.c", "nonsense");
  folder.write("k.o", "precious");
  std::ignore = failure(1, "compile bad.c --emit=obj -o k.o");
  EXPECT_EQ(folder.read("k.o"), "precious");
  EXPECT_THAT(failure(2, "compile bad.c --emit=ir -o ./bad.c"), HasSubstr("replace the source"));
}

TEST_F(Cli, CachesByDefault) {
  const auto isCached = [&](const std::string &flags) {
    return json::parse(
        output("run examples/saxpy.c a=2 x=[1] --json " + flags))["timings"]["cached"];
  };
  EXPECT_EQ(isCached(""), false);
  EXPECT_EQ(isCached(""), true);
  EXPECT_EQ(isCached("--cache=off"), false);
  EXPECT_EQ(json::parse(output("cache info --json"))["entries"], 1);
  folder.write("cache/lanewise/mine", "kept");
  EXPECT_THAT(output("cache clear"), StartsWith("Removed 1 module from "));
  EXPECT_THAT(output("cache info"), HasSubstr("entries  0\n"));
  EXPECT_EQ(folder.read("cache/lanewise/mine"), "kept");
  EXPECT_EQ(isCached(""), false);
  EXPECT_THAT(failure(2, "cache empty"), HasSubstr("info or clear"));
}

TEST_F(Cli, BindsConstantsAndTunes) {
  EXPECT_EQ(output("run examples/saxpy.c --const a=3 x=[1,2]"), "y = [3, 6]\n");
  EXPECT_THAT(failure(1, "run examples/saxpy.c --const a=3 a=4 x=[1]"), HasSubstr("a=3"));
  const auto [status, out, err] = shell("lanewise run examples/saxpy.c --tune=0.5 a=2 x=[1] y=[1]");
  EXPECT_EQ(out, "y = [3]\n");
  EXPECT_THAT(err, HasSubstr("the cost model's choice"));
}

TEST_F(Cli, ShowsGdbTheKernelsLines) {
  folder.write("crash.c", "int crash(int a) {\n  volatile int b = a;\n  return 700 / b;\n}\n");
  EXPECT_THAT(shell("gdb -nx -batch -ex run -ex bt --args '" LANEWISE_PROGRAM
                    "' run crash.c a=0 --debug=gdb")
                  .out,
              ContainsRegex("#0 .*crash .* at (\\./)?crash.c:3"));
}

TEST_F(Cli, WritesPerfTheKernelsLines) {
  EXPECT_EQ(shell("export JITDUMPDIR=$PWD\nlanewise run examples/saxpy.c a=2 x=[1] --debug=perf "
                  ">/dev/null\n"
                  "grep -aoh 'saxpy[.c]*' .debug/jit/*/jit-*.dump | sort -u")
                .out,
            "saxpy\nsaxpy.c\n");
}

} // namespace
} // namespace lanewise
