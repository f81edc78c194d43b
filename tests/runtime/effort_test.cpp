#include "tests/expect_error.hpp"

#include <lanewise/lanewise.hpp>

#include <atomic>
#include <latch>
#include <numeric>
#include <set>
#include <thread>

namespace lanewise {
namespace {

constexpr const char *counting = R"(static long calls;
static const int weights[] = {1, 1};
long count(void) { return __atomic_load_n(&calls, __ATOMIC_RELAXED); }
const void *table(void) { return weights; }
const void *self(void) { return (const void *)self; }
int sum(int n, const int *x) {
  __atomic_fetch_add(&calls, 1, __ATOMIC_RELAXED);
  int total = 0;
  for (int i = 0; i < n; i++) total += weights[0] * x[i];
  return total;
})";

TEST(Effort, QuickCodeSaysWhyItIsScalar) {
  const Module module = Engine().compile(counting, {{"effort", "quick"}});
  EXPECT_EQ(module.function<int(int, const int *)>("sum")(3, std::array{1, 2, 3}.data()), 6);
  EXPECT_FALSE(module.report().loops.at(0).vectorized);
  EXPECT_NE(module.report().loops.at(0).reason.find("quick"), std::string::npos);
}

TEST(Effort, ThreadsCallThroughTheSwap) {
  const Engine engine;
  std::vector<int> x(1000);
  std::iota(x.begin(), x.end(), 1);
  for (int round = 0; round < 10; ++round) {
    const Module module = engine.compile(counting, {{"effort", "tiered"}});
    const auto sum = module.function<int(int, const int *)>("sum");
    const auto table = module.function<const void *()>("table");
    const auto self = module.function<const void *()>("self");
    const std::pair addresses(table(), self());
    std::atomic<long> calls = 0;
    {
      std::vector<std::jthread> threads(3);
      for (std::jthread &thread : threads)
        thread = std::jthread([&](const std::stop_token &stop) {
          for (int late = 0; late < 100; late += stop.stop_requested(), ++calls) {
            ASSERT_EQ(sum(1000, x.data()), 500500);
            ASSERT_EQ(module.report().loops.size(), 1U);
          }
        });
      module.wait();
    }
    EXPECT_TRUE(module.report().loops.at(0).vectorized);
    EXPECT_EQ(module.function<long()>("count")(), calls);
    EXPECT_EQ(std::pair(table(), self()), addresses);
  }
}

TEST(Effort, TiersShareConstructorsAndExceptions) {
  const Module module =
      Engine().compile("int next() { static int n; return ++n; } int first = next();\n"
                       "int f(int a) { if (a) throw a; return 10 * first + next(); }",
                       {{"effort", "tiered"}, {"language", "c++"}});
  EXPECT_EQ(module.function<int(int)>("f")(0), 12);
  module.wait();
  EXPECT_EQ(module.function<int(int)>("f")(0), 13);
  EXPECT_TRUE(failsWith(ErrorCode::KernelThrew, {}, [&] { module.call("f", {{"a", 1}}); }));
}

TEST(Effort, AModuleMayGoBeforeItsFullCodeComes) {
  for (int round = 0; round < 20; ++round)
    EXPECT_EQ(Engine().compile(counting, {{"effort", "tiered"}}).function<long()>("count")(), 0);
}

TEST(SharedCompile, GivesEachThreadAModuleOfItsOwn) {
  const Engine engine;
  // The header makes the compile long enough for all to meet.
  const std::string source = "#include <immintrin.h>\nint f(void) { static int n; return ++n; }";
  constexpr int count = 4;
  std::latch start(count);
  std::array<std::optional<Module>, count> modules;
  {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (std::optional<Module> &module : modules)
      threads.emplace_back([&] {
        start.arrive_and_wait();
        module = engine.compile(source);
        EXPECT_EQ(module->function<int()>("f")(), 1);
        EXPECT_THROW(std::ignore = engine.compile(source + "?"), Error);
      });
  }
  std::set<std::int64_t> times;
  for (const std::optional<Module> &module : modules)
    times.insert(module ? module->report().timings.frontend.count() : -1);
  EXPECT_LT(times.size(), std::size_t{count});
}

} // namespace
} // namespace lanewise
