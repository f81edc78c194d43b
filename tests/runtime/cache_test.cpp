#include "tests/scratch_folder.hpp"

#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

#include <csignal>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

namespace lanewise {
namespace {

namespace fs = std::filesystem;

std::string returning(int number) {
  return "int f(void) { return " + std::to_string(number) + "; }";
}

/// What `f` returns, and whether it came from the cache.
std::pair<int, bool> outcome(const Module &module) {
  return {module.function<int()>("f")(), module.report().timings.cached};
}

std::pair<int, bool> hit(int number) { return {number, true}; }
std::pair<int, bool> miss(int number) { return {number, false}; }

class Cache : public testing::Test {
protected:
  /// By a new engine, so that only the disk can answer.
  [[nodiscard]] Module compile(const std::string &source, const Options &options = {}) const {
    return Engine({{"cache", "disk"}, {"cache-folder", folder.native()}}).compile(source, options);
  }

  [[nodiscard]] std::vector<fs::path> entries() const {
    std::vector<fs::path> paths;
    for (const fs::directory_entry &file : fs::directory_iterator(folder))
      if (file.path().extension() == ".lwcache")
        paths.push_back(file);
    return paths;
  }

  static pid_t inChild(const std::function<bool()> &work) {
    const pid_t child = fork();
    if (child == 0)
      _exit(work() ? 0 : 1);
    return child;
  }

  static int statusOf(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
  }

  ScratchFolder scratch;
  fs::path folder = scratch.path() / "the cäche";
};

TEST_F(Cache, IsOffUnlessAskedFor) {
  const Engine engine({{"cache-folder", folder.native()}});
  for (const auto &expected : {miss(1), hit(1)}) {
    EXPECT_EQ(outcome(engine.compile(returning(1))), miss(1));
    EXPECT_EQ(outcome(engine.compile(returning(1), {{"cache", "memory"}})), expected);
  }
  EXPECT_FALSE(fs::exists(folder));
}

TEST_F(Cache, KeepsSignaturesRemarksAndFreshVariables) {
  const std::string source = "#warning look\nstatic int calls;\nint f(void) { return ++calls; }\n"
                             "void g(int n, int k, int x[n]) { while (n--) x[n] += k; }";
  const Module first = compile(source, {{"const", "k=7"}});
  EXPECT_EQ(outcome(first), miss(1));
  const Module second = compile(source, {{"const", "k=7"}});
  EXPECT_EQ(outcome(second), hit(1));
  EXPECT_EQ(second.signature("g").spelling, first.signature("g").spelling);
  EXPECT_EQ(second.report().loops.at(0).techniques, first.report().loops.at(0).techniques);
  EXPECT_EQ(second.report().diagnostics.at(0).rendered, first.report().diagnostics.at(0).rendered);
  EXPECT_THAT(second.call("g", {{"n", 2}}).outputs.at("x").elements<int>(),
              testing::ElementsAre(7, 7));
}

TEST_F(Cache, KnowsOptionsByTheirMeaning) {
  const std::string source = "int f(void) { return A; }";
  EXPECT_EQ(outcome(compile(source, {{"define", "A=1"}})), miss(1));
  EXPECT_EQ(outcome(compile(source, {{"define", "A=2"}})), miss(2));
  EXPECT_EQ(outcome(compile(source, {{"define", "A=1"}, {"cpu", "x86-64"}})), miss(1));
  EXPECT_EQ(outcome(compile(source, {{"fp", "strict"}, {"define", "A=1"}})), hit(1));
}

TEST_F(Cache, SeesHeadersChangeAppearAndGo) {
  fs::create_directory(scratch.path() / "early");
  const auto again = [&] {
    return outcome(compile(
        "#include <stdint.h>\n#include <a.h>\nint f(void) { return A; }",
        {{"include", (scratch.path() / "early").native()}, {"include", scratch.path().native()}}));
  };
  scratch.write("a.h", "#define A 1");
  EXPECT_EQ(again(), miss(1));
  EXPECT_EQ(again(), hit(1));
  const auto time = fs::last_write_time(scratch.path() / "a.h");
  scratch.write("a.h", "#define A 2");
  fs::last_write_time(scratch.path() / "a.h", time);
  EXPECT_EQ(again(), miss(2));
  scratch.write("early/a.h", "#define A 3");
  EXPECT_EQ(again(), miss(3));
  fs::remove(scratch.path() / "early/a.h");
  EXPECT_EQ(again(), miss(2));
}

TEST_F(Cache, SeesOtherWaysToReadTheWorld) {
  const std::string path = '"' + (scratch.path() / "byte").string() + '"';
  for (const std::string &source :
       {"int f(void) { return\n#embed " + path + "\n; }",
        R"(extern char b; asm(".data\nb: .incbin \)" + path.substr(0, path.size() - 1) +
            R"(\"\n.text"); int f(void) { return b; })"})
    for (const char byte : {'a', 'b'}) {
      scratch.write("byte", std::string(1, byte));
      EXPECT_EQ(outcome(compile(source)), miss(byte)) << source;
    }
}

TEST_F(Cache, KeepsNoSourceThatExpandsTheTime) {
  scratch.write("clock.h", "#define FROM_HEADER __DATE__");
  const auto twice = [&](const std::string &text) {
    const std::string source = "#include <clock.h>\n#define PASTE(a, b) a##b\n"
                               "int f(void) { return sizeof " +
                               text + "; }";
    const Options options{{"include", scratch.path().native()}, {"define", "FROM_FLAG=__TIME__"}};
    std::ignore = compile(source, options);
    return outcome(compile(source, options));
  };
  EXPECT_EQ(twice("__TIME__"), miss(9));
  EXPECT_EQ(twice("__TIMESTAMP__"), miss(25));
  EXPECT_EQ(twice("FROM_FLAG"), miss(9));
  EXPECT_EQ(twice("FROM_HEADER"), miss(12));
  EXPECT_EQ(twice("PASTE(__TI, ME__)"), miss(9));
  EXPECT_EQ(twice("__TI\\\nME__"), miss(9));
  EXPECT_EQ(twice("\"__TIME__!\" /* __DATE__ */"), hit(10));
}

TEST_F(Cache, ADamagedEntryIsAMiss) {
  std::ignore = compile(returning(2));
  const std::string other = scratch.read(entries().at(0).native());
  fs::remove(entries().at(0));
  std::ignore = compile(returning(1));
  const std::string entry = entries().at(0);
  const std::string whole = scratch.read(entry);
  std::string flipped = whole;
  flipped[whole.size() - 200] ^= 1;
  for (const std::string &damaged :
       {flipped, whole.substr(0, 900), whole + "x", other, std::string()}) {
    scratch.write(entry, damaged);
    EXPECT_EQ(outcome(compile(returning(1))), miss(1));
    EXPECT_EQ(outcome(compile(returning(1))), hit(1));
  }
}

TEST_F(Cache, StaysWithinItsSizeAndKeepsWhatIsUsed) {
  for (const char *place : {"disk", "memory"}) {
    const Options small{{"cache", place}, {"cache-size", "16K"}};
    const Engine engine;
    const auto get = [&](int number) {
      return outcome(*place == 'd' ? compile(returning(number), small)
                                   : engine.compile(returning(number), small));
    };
    std::ignore = get(0);
    for (int number = 1; number < 20; ++number) {
      EXPECT_EQ(get(number), miss(number));
      EXPECT_EQ(get(0), hit(0));
    }
    EXPECT_EQ(get(1), miss(1));
  }
  std::uintmax_t bytes = 0;
  for (const fs::path &entry : entries())
    bytes += fs::file_size(entry);
  EXPECT_LE(bytes, 16U << 10);
}

TEST_F(Cache, BearsRacesAndKills) {
  const auto churn = [&] {
    for (int round = 0; round < 40; ++round)
      if (outcome(compile(returning(round % 8), {{"cache-size", "12K"}})).first != round % 8)
        return false;
    return true;
  };
  const std::array survivors{inChild(churn), inChild(churn), inChild(churn)};
  for (int delay = 5; delay < 50; delay += 4) {
    const pid_t victim = inChild(churn);
    std::this_thread::sleep_for(std::chrono::milliseconds(delay));
    kill(victim, SIGKILL);
    statusOf(victim);
  }
  for (const pid_t child : survivors)
    EXPECT_EQ(statusOf(child), 0);
  EXPECT_EQ(outcome(compile(returning(99))), miss(99));
  EXPECT_EQ(outcome(compile(returning(99))), hit(99));
}

TEST_F(Cache, BearsADiskThatTakesNothing) {
  EXPECT_EQ(statusOf(inChild([&] {
              const rlimit tiny{100, 100};
              setrlimit(RLIMIT_FSIZE, &tiny);
              return outcome(compile(returning(1))) == miss(1);
            })),
            0);
  fs::create_directories(folder / "lwcache-draft/blocked");
  scratch.write("file", "");
  for (const fs::path &place : {folder, scratch.path() / "file", fs::path("/proc/lanewise")})
    for (int round = 0; round < 2; ++round)
      EXPECT_EQ(outcome(compile(returning(1), {{"cache-folder", place.native()}})), miss(1));
}

TEST_F(Cache, KeepsTheWinnerOfTuning) {
  const std::string source = "int f(void) { return 1; }\n"
                             "void g(int n, int x[n]) { for (int i = 0; i < n; i++) x[i] += i; }";
  std::vector<int> values(3000, 5);
  const Engine engine({{"cache", "disk"}, {"cache-folder", folder.native()}});
  const Tuning tuning =
      engine.tune(source, "g", {{"x", Array::view(values)}}, {}, std::chrono::minutes(1));
  EXPECT_THAT(values, testing::Each(5));
  EXPECT_GE(tuning.candidates.size(), 3U);
  for (const Tuning::Candidate &candidate : tuning.candidates) {
    EXPECT_TRUE(candidate.agrees) << candidate.plan;
    EXPECT_GE(candidate.callTime * 1.031, tuning.candidates.at(tuning.winner).callTime);
  }
  const Module later = compile(source);
  EXPECT_EQ(outcome(later), hit(1));
  EXPECT_TRUE(later.report().tuned);
  EXPECT_EQ(later.report().loops.at(0).width, tuning.module.report().loops.at(0).width);
  later.call("g", {{"x", Array::view(values)}});
  EXPECT_EQ(values.back(), 3004);
}

} // namespace
} // namespace lanewise
