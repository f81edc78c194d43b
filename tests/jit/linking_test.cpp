#include "tests/scratch_folder.hpp"

#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

#include <dlfcn.h>
#include <thread>

namespace lanewise {
namespace {

int triple(int x) { return 3 * x; }

TEST(Linking, KernelsSeeTheHostsSymbols) {
  Engine engine;
  int offset = 4;
  engine.registerSymbol("triple", &triple);
  engine.registerSymbol("offset", &offset);
  const auto f =
      engine.compile("extern int offset, triple(int); int f(int x) { return triple(x) + offset; }")
          .function<int(int)>();
  EXPECT_EQ(f(2), 10);
  offset = 5;
  EXPECT_EQ(f(2), 11);
}

TEST(Linking, ModulesDoNotSeeEachOther) {
  const Engine engine;
  const auto one = engine.compile("int f(void) { return 1; }").function<int()>();
  const auto two = engine.compile("int f(void) { return 2; }").function<int()>();
  EXPECT_EQ(one() * 10 + two(), 12);
  EXPECT_THROW(std::ignore = engine.compile("int f(void); int g(void) { return f(); }"), Error);
}

TEST(Linking, KernelsSeeStringsPrintingComplexAndVectorMath) {
  const Module module = Engine().compile(R"(#include <ctype.h>
#include <stdio.h>
#include <string.h>
typedef double pair __attribute__((vector_size(16)));
pair _ZGVbN2v_exp2(pair);
int text(int x) { char s[16]; snprintf(s, sizeof s, "n%d", x); return strlen(s) + !!isalpha(s[0]); }
double quotient(double a, double b) { return __real__((a + 2.0i) / (b + 1.0i)); }
double powers(double a, double b) { pair p = _ZGVbN2v_exp2((pair){a, b}); return p[0] + p[1]; }
)");
  EXPECT_EQ(module.function<int(int)>("text")(1234), 6);
  EXPECT_DOUBLE_EQ(module.function<double(double, double)>("quotient")(4, 2), 2);
  EXPECT_DOUBLE_EQ(module.function<double(double, double)>("powers")(3, 5), 40);
}

TEST(Linking, AnAbsentWeakSymbolIsNull) {
  const Module module =
      Engine().compile("__attribute__((weak)) int absent(void); int f(void) { return !absent; }");
  EXPECT_EQ(module.function<int()>()(), 1);
}

TEST(Linking, ConstructorsAndDestructorsRunInOrder) {
  Engine engine;
  int trace = 0;
  engine.registerSymbol("trace", &trace);
  {
    const Module module = engine.compile(R"(extern volatile int trace;
#define STEP(when, digit) __attribute__((when)) static void s##digit(void) { trace = trace * 10 + digit; }
STEP(constructor, 3) STEP(constructor(200), 2) STEP(constructor(101), 1)
STEP(destructor(101), 5) STEP(destructor, 4)
void f(void) {})");
    EXPECT_EQ(trace, 123);
  }
  EXPECT_EQ(trace, 12345);
}

TEST(Linking, EachThreadHasItsOwnThreadLocals) {
  const auto next =
      Engine().compile("_Thread_local int n = 7; int next(void) { return ++n; }").function<int()>();
  EXPECT_EQ(next(), 8);
  std::thread([&] { EXPECT_EQ(next(), 8); }).join();
  EXPECT_EQ(next(), 9);
}

TEST(Linking, FindsVariablesAndRenamedKernels) {
  const Module module = Engine().compile("int scale = 2; static int hidden; int f(int) "
                                         "__asm__(\"other\"); int f(int x) { return x * scale; }");
  *static_cast<int *>(module.symbol("scale")) = 5;
  EXPECT_EQ(module.function<int(int)>("f")(3), 15);
  EXPECT_EQ(module.symbol("f"), module.symbol("other"));
  EXPECT_EQ(module.symbol("hidden"), nullptr);
}

TEST(Linking, TheEmittedObjectLinksIntoASharedLibrary) {
  const ScratchFolder folder;
  folder.write("k.o", Engine()
                          .emit(R"(#include <math.h>
volatile int base;
__attribute__((constructor)) static void start(void) { base = 40; }
double f(double x) { return base + cbrt(x); })",
                                Format::Object)
                          .code);
  const auto linked = folder.shell("cc -shared k.o -o k.so -lm");
  ASSERT_EQ(linked.status, 0) << linked.err;
  void *library = dlopen((folder.path() / "k.so").c_str(), RTLD_NOW);
  ASSERT_NE(library, nullptr) << dlerror();
  EXPECT_EQ(reinterpret_cast<double (*)(double)>(dlsym(library, "f"))(8), 42);
  dlclose(library);
}

} // namespace
} // namespace lanewise
