// What a host with many modules, threads, forks and another LLVM relies on.
#include "tests/expect_error.hpp"

#include <lanewise/compile_pool.hpp>
#include <lanewise/lanewise.h>

#include <gmock/gmock.h>

#include <dlfcn.h>
#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

namespace lanewise {
namespace {

std::vector<std::string> mappings() {
  std::vector<std::string> lines;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);)
    lines.push_back(line);
  return lines;
}

TEST(Host, ModulesCallModulesAndKeepThemAlive) {
  Engine engine({{"cache", "memory"}});
  engine.registerSymbol("base", +[] { return 100; });
  const auto caller = [&](const std::string &step) {
    const std::array imports{engine.compile("int count; int step(int a) { return " + step + "; }")};
    return engine
        .compile("extern int count; int step(int), base(void);\n"
                 "int f(int a) { return base() + step(a) + ++count; }",
                 {}, imports)
        .function<int(int)>();
  };
  const auto doubles = caller("2 * a");
  const auto triples = caller("3 * a");
  EXPECT_TRUE(triples.module().report().timings.cached);
  EXPECT_EQ(doubles(10), 121);
  EXPECT_EQ(triples(10), 131);
  EXPECT_EQ(doubles(10), 122);
}

TEST(Host, TunesAgainstScalarCodeWhateverTheBudget) {
  std::vector<int> values(3000, 5);
  const auto plansOf = [&](const char *source) {
    const Tuning tuning = Engine().tune(source, "f", {{"x", Array::view(values)}}, {}, {});
    std::vector<std::string> plans;
    for (const Tuning::Candidate &candidate : tuning.candidates) {
      EXPECT_TRUE(candidate.agrees);
      EXPECT_GT(candidate.callTime.count(), 0);
      plans.push_back(candidate.plan);
    }
    return plans;
  };
  using testing::ElementsAre;
  EXPECT_THAT(plansOf("void f(int n, int x[n]) { for (int i = 0; i < n; i++) x[i] += i; }"),
              ElementsAre(testing::StartsWith("line 1"), "scalar"));
  EXPECT_THAT(plansOf("void f(int *x) { x[0] += 1, x[1] += 2, x[2] += 3, x[3] += 4; }"),
              ElementsAre("straight-line vectors", "scalar"));
}

TEST(Host, ImportsAndTunesThroughTheCApi) {
  const std::string_view callee = "int one(void) { return 1; }";
  const std::string_view caller = "int one(void); int two(void) { return one() + one(); }";
  lw_engine *engine = lw_engine_create(nullptr, nullptr);
  lw_module *first =
      lw_tune(engine, callee.data(), callee.size(), nullptr, nullptr, nullptr, 0, 50, nullptr);
  EXPECT_THAT(lw_module_report(first, nullptr), testing::HasSubstr(R"("tuned":true)"));
  lw_module *second =
      lw_compile_with_imports(engine, caller.data(), caller.size(), nullptr, &first, 1, nullptr);
  lw_module_release(first);
  lw_engine_release(engine);
  EXPECT_EQ(reinterpret_cast<int (*)()>(lw_module_symbol(second, "two"))(), 2);
  lw_module_release(second);
}

TEST(Host, FiftyThousandModulesShareAFewMappings) {
  const Engine engine({{"cache", "memory"}});
  const auto load = [&] {
    return engine.compile("static int calls; int f(void) { return ++calls; }").function<int()>();
  };
  const std::size_t before = mappings().size();
  std::vector<Function<int()>> kernels;
  while (kernels.size() < 50'000)
    ASSERT_EQ(kernels.emplace_back(load())(), 1);
  for (std::size_t index = 0; index < kernels.size(); index += 50)
    kernels[index] = load();
  for (std::size_t index = 0; index < kernels.size(); ++index)
    ASSERT_EQ(kernels[index](), index % 50 ? 2 : 1);
  EXPECT_LT(mappings().size(), before + 200);
  EXPECT_THAT(mappings(), testing::Each(testing::Not(testing::HasSubstr(" rwx"))));
  while (!kernels.empty())
    kernels.pop_back();
}

TEST(Host, LoadsLargeAndAlignedDataAndNoWritableCode) {
  const Engine engine;
  EXPECT_EQ(engine
                .compile("_Alignas(1 << 16) char big[100 << 20]; char *volatile at = big;\n"
                         "long f(void) { return (long)at % (1 << 16) + ++at[sizeof big - 1]; }")
                .function<long()>()(),
            1);
  EXPECT_TRUE(failsWith(ErrorCode::LoadError, {"both writable and executable"}, [&] {
    std::ignore = engine.compile(
        R"(asm(".section .both,\"awx\"\nb: ret\n.text"); void b(void); void f(void) { b(); })");
  }));
}

TEST(Host, KernelsWorkAfterAFork) {
  const Engine engine;
  const auto count =
      engine.compile("int f(void) { static int calls; return ++calls; }").function<int()>();
  EXPECT_EQ(count(), 1);
  const pid_t child = fork();
  if (child == 0)
    _exit(count() + engine.compile("int f(void) { return 40; }").function<int()>()());
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 42);
  EXPECT_EQ(count(), 2);
}

TEST(Host, CompilesOnAPool) {
  std::vector<std::future<Module>> futures;
  std::future<Module> broken;
  {
    CompilePool pool(Engine(), 3);
    broken = pool.compile("int f(");
    while (futures.size() < 12)
      futures.push_back(pool.compile("int f(void) { return A; }",
                                     {{"define", "A=" + std::to_string(futures.size())}}));
  }
  for (int number = 0; std::future<Module> &future : futures)
    EXPECT_EQ(future.get().function<int()>()(), number++);
  EXPECT_TRUE(failsWith(ErrorCode::CompileError, {}, [&] { broken.get(); }));
}

TEST(Host, RunsLlvm14Too) {
  void *old = dlopen("libLLVM-14.so.1", RTLD_NOW | RTLD_GLOBAL);
  ASSERT_TRUE(old) << dlerror();
  const auto call = [&](const char *name, auto... arguments) {
    return reinterpret_cast<void *(*)(decltype(arguments)...)>(dlsym(old, name))(arguments...);
  };
  const auto before = Engine().compile("int f(void) { return 22; }").function<int()>();
  for (const char *part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter"})
    call((std::string("LLVMInitializeX86") + part).c_str());
  const std::string_view ir = "define i32 @f() {\n ret i32 14\n}";
  void *module = nullptr;
  void *jit = nullptr;
  char *problem = nullptr;
  void *context = call("LLVMContextCreate");
  call("LLVMParseIRInContext", context,
       call("LLVMCreateMemoryBufferWithMemoryRangeCopy", ir.begin(), ir.size(), "old"), &module,
       &problem);
  call("LLVMCreateExecutionEngineForModule", &jit, module, &problem);
  ASSERT_TRUE(jit) << problem;
  EXPECT_EQ(reinterpret_cast<int (*)()>(call("LLVMGetFunctionAddress", jit, "f"))(), 14);
  EXPECT_EQ(before() + Engine().compile("int f(void) { return 20; }").function<int()>()(), 42);
  EXPECT_THAT(mappings(), testing::Each(testing::Not(testing::HasSubstr("libLLVM.so.22"))));
  call("LLVMDisposeExecutionEngine", jit);
  call("LLVMContextDispose", context);
}

} // namespace
} // namespace lanewise
