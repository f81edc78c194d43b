// The option `threads`, as a host meets it.
#include "tests/expect_error.hpp"

#include <lanewise/lanewise.h>
#include <lanewise/sandbox.hpp>

#include <gmock/gmock.h>

#include <cfenv>
#include <cstring>
#include <numeric>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace lanewise {
namespace {

using testing::HasSubstr;

constexpr long large = 1 << 20;
constexpr const char *squares = "long f(long n, long *x) { long s = 5;\n"
                                "  for (long i = 0; i < n; i++) s += x[i] = i * i; return s; }";
constexpr long sumOfSquares = 5 + (large - 1) * large * (2 * large - 1) / 6;

/// An engine whose executor counts its calls, and leaves all work to new threads.
struct CountingEngine {
  CountingEngine() {
    engine.setExecutor([this](unsigned count, void (*work)(void *), void *job) {
      ++calls;
      std::vector<std::jthread> threads(count);
      for (std::jthread &thread : threads)
        thread = std::jthread([=] {
          std::fesetenv(FE_DFL_ENV);
          work(job);
        });
    });
  }

  Engine engine{{{"threads", "3"}}};
  int calls = 0;
};

/// What the pass says of the first loop.
RewriteReport remarkOn(const std::string &source, const Options &options = {{"threads", "2"}}) {
  for (const RewriteReport &remark : Engine().emit(source, Format::Ir, options).report.rewrites)
    if (remark.pass == "threads")
      return remark;
  return {};
}

long squaresBy(const Module &module, long n = large) {
  std::vector<long> x(n);
  const long sum = module.function<long(long, long *)>("f")(n, x.data());
  EXPECT_EQ(std::accumulate(x.begin(), x.end(), 5L), sum);
  return sum;
}

TEST(Threads, GiveTheSerialResultForAnyNumber) {
  for (const char *threads : {"1", "2", "7", "auto"})
    EXPECT_EQ(squaresBy(Engine().compile(squares, {{"threads", threads}})), sumOfSquares)
        << threads;
  for (const char *threads : {"0", "257", "two"})
    EXPECT_TRUE(
        failsWith(ErrorCode::BadOption, {"1 to 256"}, [&] { Options().set("threads", threads); }));
}

TEST(Threads, GoToTheExecutorOnlyForEnoughWork) {
  CountingEngine host;
  const Module module = host.engine.compile(squares);
  host.engine = Engine();
  EXPECT_EQ(squaresBy(module, 100), 328355);
  EXPECT_EQ(host.calls, 0);
  EXPECT_EQ(squaresBy(module), sumOfSquares);
  EXPECT_EQ(host.calls, 1);
}

TEST(Threads, TakeAnExecutorInC) {
  lw_options *options = lw_options_create();
  ASSERT_TRUE(lw_options_set(options, "threads", "4", nullptr));
  lw_engine *engine = lw_engine_create(options, nullptr);
  unsigned asked = 0;
  const auto alone = [](void *context, unsigned threads, void (*work)(void *), void *job) {
    *static_cast<unsigned *>(context) = threads;
    work(job);
  };
  EXPECT_FALSE(lw_engine_set_executor(engine, nullptr, nullptr, nullptr));
  ASSERT_TRUE(lw_engine_set_executor(engine, alone, &asked, nullptr));
  lw_module *module = lw_compile(engine, squares, std::strlen(squares), nullptr, nullptr);
  std::vector<long> x(large);
  auto *kernel = reinterpret_cast<long (*)(long, long *)>(lw_module_symbol(module, "f"));
  EXPECT_EQ(kernel(large, x.data()), sumOfSquares);
  EXPECT_EQ(asked, 4);
  lw_module_release(module);
  lw_engine_release(engine);
  lw_options_release(options);
}

TEST(Threads, StayAwayFromArraysThatOverlap) {
  CountingEngine host;
  const Module module = host.engine.compile(
      "void f(long n, const int *x, int *y) { for (long i = 0; i < n; i++) y[i] = x[i] + 1; }");
  const auto increment = module.function<void(long, const int *, int *)>("f");
  std::vector<int> x(2 * large);
  increment(large, x.data(), &x[1]);
  EXPECT_EQ(x[large], large);
  EXPECT_EQ(host.calls, 0);
  increment(large - 1, x.data(), &x[large]);
  EXPECT_EQ(x[2 * large - 2], large - 1);
  EXPECT_EQ(host.calls, 1);
}

TEST(Threads, ShareTheCallersFloatModesAndFlags) {
  CountingEngine host;
  const Module module = host.engine.compile(
      "void f(long n, float *x) { for (long i = 0; i < n; i++) x[i] = 1 / x[i]; }");
  std::vector<float> x(large, 3);
  x.back() = 0;
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_DOWNWARD);
  module.function<void(long, float *)>("f")(large, x.data());
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(std::fetestexcept(FE_DIVBYZERO | FE_INVALID), FE_DIVBYZERO);
  EXPECT_EQ(x.front(), 0x1.555554p-2F);
  EXPECT_EQ(host.calls, 1);
}

TEST(Threads, WorkInTheChildOfAFork) {
  const Module module = Engine().compile(squares, {{"threads", "2"}});
  ASSERT_EQ(squaresBy(module), sumOfSquares);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(squaresBy(module) == sumOfSquares ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Threads, LeaveStrictSumsInOrder) {
  const std::string sum = "float f(long n, float *x) { float s = 1; for (long i = 0; i < n; i++) s "
                          "+= x[i]; return s; }";
  EXPECT_THAT(remarkOn(sum).hint, HasSubstr("fp=relaxed"));
  CountingEngine host;
  std::vector<float> x(large, 2);
  const Module module = host.engine.compile(sum, {{"fp", "relaxed"}});
  EXPECT_EQ(module.function<float(long, float *)>("f")(large, x.data()), 2 * large + 1);
  EXPECT_EQ(host.calls, 1);
}

std::string scatterUnder(const std::string &pragma, const std::string &inside = "") {
  return "int g[9]; void f(long n, const int *to, int *y) { int own[9] = {};\n" + pragma +
         "\nfor (long i = 0; i < n; i++) {\n" + inside + "\ny[to[i]] = own[i % 9] + 1; } }";
}

TEST(Threads, HonourThePragma) {
  EXPECT_EQ(remarkOn(scatterUnder("")).code, "dependence");
  EXPECT_THAT(remarkOn(scatterUnder("")).hint, HasSubstr("omp parallel for"));
  const std::string promised = scatterUnder("#pragma omp parallel for");
  EXPECT_THAT(remarkOn(promised).techniques, testing::Contains("pragma"));
  EXPECT_EQ(remarkOn(promised, {}).code, "one-thread");
  EXPECT_EQ(Engine().emit(promised, Format::Ir).report.loops.size(), 1);

  CountingEngine host;
  std::vector<int> to(large);
  std::iota(to.rbegin(), to.rend(), 0);
  std::vector<int> y(large);
  host.engine.compile(promised).function<void(long, const int *, int *)>("f")(large, to.data(),
                                                                              y.data());
  EXPECT_EQ(y, std::vector<int>(large, 1));
  EXPECT_EQ(host.calls, 1);
}

TEST(Threads, LeaveRowsOfChangingLengthToThePragma) {
  const auto rowsUnder = [](const std::string &pragma) {
    const std::string source =
        "void f(long n, int *length, int *y) { for (long r = 0; r < n; r++) {\n"
        "int m = length[r];\n" +
        pragma + "\nfor (int c = 0; c < m; c++) y[c] = 3 * y[c] + r; } }";
    std::vector<RewriteReport> all =
        Engine().emit(source, Format::Ir, {{"threads", "2"}}).report.rewrites;
    std::erase_if(all, [](const RewriteReport &each) { return each.pass != "threads"; });
    return all.back();
  };
  EXPECT_THAT(rowsUnder("").hint, HasSubstr("omp parallel for"));
  EXPECT_TRUE(rowsUnder("#pragma omp parallel for").applied);
}

TEST(Threads, DistrustAPragmaThatNeedsCopiesOrLocks) {
  for (const auto &[clause, inside] : {std::pair("private(own)", "own[to[i] % 9] = i;"),
                                       {"reduction(+ : g)", "g[to[i] % 9]++;"},
                                       {"", "#pragma omp atomic\ng[to[i] % 9]++;"}})
    EXPECT_EQ(
        remarkOn(scatterUnder("#pragma omp parallel for " + std::string(clause), inside)).code,
        "dependence")
        << inside;
}

Sandbox sandboxWith(std::size_t threads) {
  SandboxSettings settings;
  settings.maxThreads = threads;
  return Sandbox(settings);
}

TEST(Threads, AreCappedInASandbox) {
  const std::string source = R"(
    void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
    static void count(void *threads) { __atomic_fetch_add((long *)threads, 1, __ATOMIC_SEQ_CST); }
    long f(void) { long threads = 0; GOMP_parallel(count, &threads, 8, 0); return threads; })";
  for (const std::size_t most : {1, 3}) {
    const Sandbox sandbox = sandboxWith(most);
    EXPECT_EQ(std::get<std::int64_t>(sandbox.compile(source).call("f", {}).result), most);
    std::vector<long> x(large);
    const SandboxedModule module = sandbox.compile(squares, {{"threads", "auto"}});
    EXPECT_EQ(
        std::get<std::int64_t>(module.call("f", {{"n", large}, {"x", Array::view(x)}}).result),
        sumOfSquares);
  }
}

TEST(Threads, AreConfinedLikeTheFirst) {
  const std::string source = R"(
    void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
    static long ask(long call) { __asm__ volatile("syscall" : "+a"(call) : : "rcx", "r11"); return call; }
    static void work(void *job) { if (ask(186) != ask(39)) ask(102); }
    void f(void) { GOMP_parallel(work, 0, 2, 0); })";
  const SandboxedModule module = sandboxWith(2).compile(source);
  EXPECT_TRUE(failsWith(ErrorCode::ForbiddenCall, {"getuid"}, [&] { module.call("f", {}); }));
}

} // namespace
} // namespace lanewise
