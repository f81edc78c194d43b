// How the library lives in a host: handles, threads, and what it leaves alone.
#include "tests/scratch_folder.hpp"

#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

#include <optional>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

namespace lanewise {
namespace {

constexpr std::string_view sum =
    "int sum(int n) { int s = 0; for (volatile int i = 0; i < n; i++) s += STEP; return s; }";

bool holdsMemory(void *address) {
  auto *byte = static_cast<char *>(address);
  unsigned char resident = 0;
  return mincore(byte - reinterpret_cast<std::uintptr_t>(byte) % getpagesize(), 1, &resident) ==
             0 &&
         (resident & 1);
}

TEST(Lifetime, TheLastHandleFreesTheCode) {
  std::optional<Engine> engine(std::in_place);
  std::optional<Module> module = engine->compile(sum, {{"define", "STEP=2"}});
  std::optional function = module->function<int(int)>();
  void *code = module->symbol("sum");
  module.reset();
  EXPECT_EQ((*function)(4), 8);
  EXPECT_TRUE(holdsMemory(code));
  function.reset();
  EXPECT_FALSE(holdsMemory(code));
}

TEST(Lifetime, AFunctionOutlivesItsEngine) {
  const auto function = Engine().compile(sum, {{"define", "STEP=3"}}).function<int(int)>();
  EXPECT_EQ(function(4), 12);
}

TEST(Lifetime, ThreadsShareOneEngine) {
  const Engine engine;
  const Module shared = engine.compile(sum, {{"define", "STEP=1"}});
  const auto work = [&](int thread) {
    for (int round = 0; round < 12; ++round) {
      const int step = thread * 100 + round;
      const Module own = engine.compile(sum, {{"define", "STEP=" + std::to_string(step)}});
      EXPECT_EQ(own.function<int(int)>()(3), 3 * step);
      EXPECT_EQ(std::get<std::int64_t>(shared.call("sum", {{"n", step}}).result), step);
      // Each failure must reach the thread that caused it.
      const std::string absent = "absent" + std::to_string(step) + "_";
      EXPECT_THAT(
          [&] {
            return engine.compile("extern int A; int f(void) { return A; }",
                                  {{"define", "A=" + absent}});
          },
          testing::ThrowsMessage<Error>(testing::HasSubstr(absent)));
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (int thread = 0; thread < 6; ++thread)
    threads.emplace_back(work, thread);
}

/// The process's threads and the signals that it catches.
std::string threadsAndHandlers() {
  std::ifstream status("/proc/self/status");
  std::string found;
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("Threads:") || line.starts_with("SigCgt:"))
      found += line;
  return found;
}

TEST(Host, KeepsItsThreadsSignalsAndOutput) {
  const std::string before = threadsAndHandlers();
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Engine engine;
  const Module module = engine.compile("#warning loud\nint f(int x) { return x; }");
  EXPECT_THROW(std::ignore = engine.compile("not C"), Error);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(threadsAndHandlers(), before);
}

TEST(Host, GetsALogWhenItAsks) {
  testing::internal::CaptureStderr();
  std::ignore = Engine({{"log", "on"}}).compile("void f(void) {}", {{"source-name", "a\nb"}});
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr(R"(compiled "a\0Ab")"));
}

TEST(Host, SeesOnlyTheApiInTheLibrary) {
  const auto listing = ScratchFolder().shell(NM " -DC --defined-only -j '" LANEWISE_LIBRARY "'");
  EXPECT_THAT(listing.out, testing::HasSubstr("lw_compile"));
  std::istringstream symbols(listing.out);
  for (std::string symbol; std::getline(symbols, symbol);)
    EXPECT_THAT(
        symbol,
        testing::MatchesRegex(
            "lw_.*|.* for "
            "lanewise::Error|lanewise::(version|hostCpu|nameOf|sizeOf)(\\[abi:cxx11])?\\(.*|"
            "lanewise::(Array|CompilePool|DirectCall|Engine|Error|Module|Options|Sandbox|"
            "SandboxedModule)::[~"
            "A-Za-z]+"
            "(<.*>|\\[abi:cxx11])?\\(.*"));
}

} // namespace
} // namespace lanewise
