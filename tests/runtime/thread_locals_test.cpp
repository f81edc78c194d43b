// A thread's copy of a variable lives as long as both the thread and the module.
#include <lanewise/lanewise.hpp>

#include <gtest/gtest.h>

#include <latch>
#include <malloc.h>
#include <optional>
#include <thread>

namespace lanewise {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

std::size_t heapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

TEST(MemoryStaysFlat, ThreadLocalsGoWithTheirThreadOrTheirModule) {
  const Engine engine;
  std::optional function =
      engine.compile("_Thread_local char big[16 << 20]; int f(void) { return ++big[99]; }")
          .function<int()>();
  const std::size_t before = heapBytes();
  const auto copies = [&] { return (heapBytes() + 8 * mebibyte - before) / (16 * mebibyte); };
  std::thread([&] {
    EXPECT_EQ((*function)(), 1);
    EXPECT_EQ(copies(), 1);
  }).join();
  EXPECT_EQ(copies(), 0);

  std::latch called(2);
  std::latch freed(1);
  const std::jthread other([&] {
    EXPECT_EQ((*function)(), 1);
    called.count_down();
    freed.wait();
  });
  EXPECT_EQ((*function)(), 1);
  called.arrive_and_wait();
  EXPECT_EQ(copies(), 2);
  function.reset();
  EXPECT_EQ(copies(), 0);
  freed.count_down();
}

TEST(MemoryStaysFlat, ThreadLocalsUseUpNoKeysOrIndices) {
  constexpr int variables = 100;
  std::string source = "int f(void) { int sum = 0;";
  for (int each = 0; each < variables; ++each)
    source += "{ static _Thread_local volatile int v = 1; sum += v++; }";
  source += "return sum; }";
  const Engine engine({{"cache", "memory"}});
  const auto cycle = [&](int times) {
    while (times-- > 0)
      ASSERT_EQ(engine.compile(source).function<int()>()(), variables);
  };
  cycle(128);
  const std::size_t before = heapBytes();
  // More than a process has pthread keys. A new index for each variable would take over 1 MiB.
  cycle(2048);
  EXPECT_LT(heapBytes(), before + mebibyte / 4);
}

TEST(Lifetime, ThreadLocalsStartAfreshWhileOtherModulesComeAndGo) {
  const Engine engine({{"cache", "memory"}});
  const auto load = [&] {
    return engine
        .compile("_Thread_local int n = 7; _Alignas(4096) _Thread_local char zero[3];\n"
                 "int f(void) { char *volatile at = zero; return ++n + (long)at % 4096 + at[2]; }")
        .function<int()>();
  };
  const auto lasting = load();
  std::array<std::jthread, 4> threads;
  for (std::jthread &thread : threads)
    thread = std::jthread([&] {
      for (int round = 0; round < 100; ++round) {
        const auto passing = load();
        EXPECT_EQ(passing(), 8);
        EXPECT_EQ(passing(), 9);
        EXPECT_EQ(lasting(), 8 + round);
      }
    });
}

TEST(Lifetime, ThreadLocalsServeImportersConstructorsAndDestructors) {
  const Engine engine({{"cache", "memory"}});
  for (const bool isCached : {false, true}) {
    const std::array owner{engine.compile("_Thread_local int n = 1; int f(void) { return n; }")};
    EXPECT_EQ(owner[0].report().timings.cached, isCached);
    EXPECT_EQ(engine
                  .compile("extern _Thread_local int n; _Thread_local int own;\n"
                           "__attribute__((constructor)) static void start(void) { own = 20; }\n"
                           "__attribute__((destructor)) static void end(void) { n += own; }\n"
                           "int f(void) { return ++n; }",
                           {}, owner)
                  .function<int()>()(),
              2);
    EXPECT_EQ(owner[0].function<int()>()(), 22);
  }
}

} // namespace
} // namespace lanewise
