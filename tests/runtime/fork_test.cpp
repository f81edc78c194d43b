// What the child of a fork can do, whatever the parent's other threads were doing.
#include "tests/expect_error.hpp"
#include "tests/scratch_folder.hpp"

#include <lanewise/compile_pool.hpp>
#include <lanewise/sandbox.hpp>

#include <latch>
#include <optional>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace lanewise {
namespace {

/// Whether `work` ends in a child, with no expectation failed.
testing::AssertionResult passesInChild(const std::function<void()> &work) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    EXPECT_NO_THROW(work());
    std::fflush(stdout);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return testing::AssertionResult(status == 0)
         << (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "it hangs" : "it fails");
}

std::string returning(int number) {
  return "_Thread_local int own = " + std::to_string(number) + "; int f(void) { return own; }";
}

int resultOf(const Module &module) { return module.function<int()>("f")(); }

std::jthread repeating(std::function<void()> work) {
  return std::jthread([work = std::move(work)](const std::stop_token &stop) {
    while (!stop.stop_requested())
      work();
  });
}

TEST(Fork, TheChildCallsFreesAndCompilesWhileThreadsAreBusy) {
  const ScratchFolder scratch;
  std::optional<Engine> engine(
      Options{{"cache", "disk"}, {"cache-folder", scratch.path().native()}});
  std::optional<CompilePool> pool(std::in_place, *engine, 1);
  std::optional<Module> module = engine->compile(returning(7));
  int serial = 100;
  const std::array threads{
      repeating([&] { EXPECT_EQ(resultOf(engine->compile(returning(1))), 1); }),
      repeating([&] { std::ignore = pool->compile(returning(++serial)).get(); }),
      repeating([&] { std::thread([&] { EXPECT_EQ(resultOf(*module), 7); }).join(); })};
  for (int round = 0; round < 40; ++round)
    ASSERT_TRUE(passesInChild([&] {
      EXPECT_EQ(resultOf(*module), 7);
      module.reset();
      engine->registerSymbol("round", &round);
      EXPECT_TRUE(engine->compile(returning(7)).report().timings.cached);
      EXPECT_EQ(resultOf(pool->compile(returning(-round)).get()), -round);
      pool.reset();
      engine.reset();
      EXPECT_EQ(resultOf(Engine().compile(returning(3))), 3);
    }));
}

TEST(Fork, AConstructorDoesNotHoldItUpAndThePoolsFuturesEnd) {
  std::latch entered(1);
  std::latch forked(1);
  Engine engine;
  engine.registerSymbol("entered", &entered);
  engine.registerSymbol("forked", &forked);
  engine.registerSymbol(
      "stall", +[](std::latch *reached, std::latch *awaited) {
        reached->count_down();
        awaited->wait();
      });
  CompilePool pool(engine, 1);
  std::future<Module> ready = pool.compile(returning(1));
  std::future<Module> running = pool.compile(
      "extern char entered, forked; void stall(void *, void *);\n"
      "__attribute__((constructor)) static void start(void) { stall(&entered, &forked); }" +
      returning(2));
  std::future<Module> queued = pool.compile(returning(3));
  entered.wait();
  EXPECT_TRUE(passesInChild([&] {
    EXPECT_EQ(resultOf(ready.get()), 1);
    for (std::future<Module> *future : {&running, &queued})
      EXPECT_TRUE(failsWith(ErrorCode::Interrupted, {"forked"}, [&] { future->get(); }));
    EXPECT_EQ(resultOf(pool.compile(returning(4)).get()), 4);
  }));
  forked.count_down();
  EXPECT_EQ(resultOf(running.get()), 2);
  EXPECT_EQ(resultOf(queued.get()), 3);
}

TEST(Fork, ACompileThatIsStuckLeavesTheChildItsKernelsAndAnError) {
  const ScratchFolder scratch;
  const std::string pipe = scratch.path() / "pipe.h";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  std::optional<Engine> engine(std::in_place);
  std::optional<Module> module = engine->compile(returning(7));
  const std::jthread reader(
      [&] { EXPECT_EQ(resultOf(engine->compile("#include \"" + pipe + "\"")), 8); });
  // This returns once the compiler has opened the other end.
  std::ofstream header(pipe);
  EXPECT_TRUE(passesInChild([&] {
    EXPECT_EQ(resultOf(*module), 7);
    EXPECT_TRUE(failsWith(ErrorCode::LoadError, {"forked while"},
                          [&] { std::ignore = engine->compile(returning(1)); }));
    EXPECT_TRUE(failsWith(ErrorCode::LoadError, {"forked while"}, [] { std::ignore = Engine(); }));
    module.reset();
    engine.reset();
  }));
  header << returning(8);
}

TEST(Fork, TheChildOfASandboxsHostHasWorkersOfItsOwn) {
  std::optional<Sandbox> sandbox(std::in_place);
  std::optional<SandboxedModule> module = sandbox->compile("int f(int a) { return 2 * a; }");
  const auto expectDoubles = [&](int a) {
    EXPECT_EQ(std::get<std::int64_t>(module->call("f", {{"a", a}}).result), 2 * a);
  };
  const std::jthread caller = repeating([&] { expectDoubles(-1); });
  for (int round = 0; round < 5; ++round)
    ASSERT_TRUE(passesInChild([&] {
      sandbox->interrupt();
      expectDoubles(round);
      module.reset();
      sandbox.reset();
    }));
}

} // namespace
} // namespace lanewise
