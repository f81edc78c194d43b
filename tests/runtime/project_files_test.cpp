// Sources that were written for a compiler and a linker, and not for Lanewise.
#include "tests/expect_error.hpp"
#include "tests/scratch_folder.hpp"

#include <lanewise/lanewise.hpp>
#include <lanewise/sandbox.hpp>

namespace lanewise {
namespace {

using enum ErrorCode;

int resultOf(const std::string &source, const Options &options = {}, int argument = 0) {
  return Engine().compile(source, options).function<int(int)>("f")(argument);
}

TEST(ProjectFiles, UseTheCLibrary) {
  const std::string source = R"(#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int f(int a) {
  assert(a >= 0);
  if (a > 9 || rand() < 0 || !__builtin_cpu_supports("sse2")) abort();
  int all[] = {30, 10, 20};
  qsort(all, 3, sizeof *all, order);
  errno = 0;
  (void)sqrt(a - 1.0);
  return all[a] + (errno == EDOM);
})";
  EXPECT_EQ(resultOf(source, {}, 0), 11);
  EXPECT_EQ(resultOf(source, {}, 2), 30);
  const SandboxedModule confined = Sandbox().compile(source);
  EXPECT_EQ(std::get<std::int64_t>(confined.call("f", {{"a", 0}}).result), 11);
  EXPECT_TRUE(failsWith(KernelCrashed, {"a >= 0"}, [&] { confined.call("f", {{"a", -1}}); }));
}

TEST(ProjectFiles, AMissingSymbolFailsOnlyTheKernelsThatReachIt) {
  const std::string source = "int absent(int); static int (*const table[])(int) = {absent, 0};\n"
                             "int g(int a) { return table[a](a); } int f(int a) { return 7; }";
  const Module module = Engine().compile(source);
  EXPECT_EQ(module.function<int(int)>("f")(0), 7);
  EXPECT_TRUE(
      failsWith(LoadError, {"'absent'"}, [&] { std::ignore = module.function<int(int)>("g"); }));
  EXPECT_TRUE(failsWith(LoadError, {"'absent'"}, [&] { module.call("g", {{"a", 0}}); }));
  const SandboxedModule confined = Sandbox().compile(source);
  EXPECT_EQ(std::get<std::int64_t>(confined.call("f", {{"a", 0}}).result), 7);
  EXPECT_TRUE(failsWith(LoadError, {"'absent'"}, [&] { confined.call("g", {{"a", 0}}); }));
}

TEST(ProjectFiles, SeveralSourcesMakeOneModule) {
  const ScratchFolder folder;
  const auto c = folder.write("b.c", "static int k = 10; int g(int a) { return k + a; }");
  const auto cpp = folder.write("c.cc", "extern \"C\" int h() { return [] { return 100; }(); }");
  const Options options{
      {"extra-source", c.string()}, {"extra-source", cpp.string()}, {"cache", "memory"}};
  const std::string source =
      "static int k = 1; int g(int), h(void); int f(int a) { return g(k) + h(); }";
  const Engine engine;
  EXPECT_EQ(engine.compile(source, options).function<int(int)>("f")(0), 111);
  folder.write("b.c", "int g(int a) { return 20 + a; }");
  EXPECT_EQ(engine.compile(source, options).function<int(int)>("f")(0), 121);
  EXPECT_TRUE(
      failsWith(CompileError, {"'g'"}, [&] { resultOf("int g(int a) { return 0; }", options); }));
}

TEST(ProjectFiles, TakeACompilersFlags) {
  const ScratchFolder folder;
  folder.write("system/lib.h", "enum { two = 2 };");
  const auto config = folder.write("config.h", "#define THREE 3");
  EXPECT_EQ(resultOf("#include <lib.h>\nint f(int a) { return two * THREE; }",
                     {{"system-include", (folder.path() / "system").string()},
                      {"force-include", config.string()}}),
            6);
  EXPECT_EQ(resultOf("int f(int a) { return __STDC_VERSION__; }", {{"std", "c99"}}), 199901);
  EXPECT_EQ(resultOf("int f(int a) { return a + 1 < a; }", {{"wrapv", "on"}}, INT32_MAX), 1);
  EXPECT_EQ(resultOf("static int f(int a) { return 5; }", {{"kernel", "f"}}), 5);
  const std::string version =
      "const char *zlibVersion(void); int f(int a) { return *zlibVersion(); }";
  EXPECT_EQ(resultOf(version, {{"library", "z"}}), '1');
  EXPECT_TRUE(failsWith(LoadError, {"zlibVersion"}, [&] { resultOf(version); }));
  EXPECT_TRUE(
      failsWith(LoadError, {"nonesuch"}, [&] { resultOf(version, {{"library", "nonesuch"}}); }));
}

TEST(ProjectFiles, ASandboxReadsNoneUnlessItIsToldTo) {
  const ScratchFolder folder;
  const std::string file = folder.write("own.c", "int g(void) { return 7; }").string();
  const std::string source = "int g(void); int f(void) { return g(); }";
  const Sandbox sandbox;
  SandboxSettings open;
  open.readsFiles = true;
  for (const Options &options : {Options{{"extra-source", file}}, Options{{"force-include", file}},
                                 Options{{"prelude", "#include \"" + file + "\""}}}) {
    EXPECT_THROW(std::ignore = sandbox.compile(source, options), Error);
    EXPECT_EQ(std::get<std::int64_t>(Sandbox(open).compile(source, options).call("f", {}).result),
              7);
  }
}

} // namespace
} // namespace lanewise
