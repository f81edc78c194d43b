#include "tests/expect_error.hpp"

#include <lanewise/lanewise.hpp>

#include <fstream>
#include <sstream>

namespace lanewise {
namespace {

testing::AssertionResult rejects(std::string_view name, std::string_view value,
                                 std::initializer_list<std::string_view> parts) {
  Options options;
  auto result = failsWith(ErrorCode::BadOption, parts, [&] { options.set(name, value); });
  EXPECT_TRUE(options.settings().empty());
  return result;
}

TEST(OptionTable, NamesWhatIsWrong) {
  EXPECT_TRUE(rejects("vectoriser", "own", {"did you mean 'vectorizer'"}));
  EXPECT_TRUE(rejects("fp", "fast", {"'fast'", "strict, portable, relaxed"}));
  EXPECT_TRUE(rejects("width", "3", {"auto, 1, 2, 4"}));
  EXPECT_TRUE(rejects("interleave", "16", {"'16'"}));
  EXPECT_TRUE(rejects("disable", "loop,licm", {"'licm'", "sweeps, loop, slp"}));
  EXPECT_TRUE(rejects("cpu", "i486", {"i486", "x86-64-v3"}));
  EXPECT_TRUE(rejects("define", "A=1\nint x;", {"one line"}));
  EXPECT_TRUE(rejects("include", "", {"include"}));
}

TEST(OptionTable, EveryOptionTakesItsDefaultAndIsDocumented) {
  const std::string manual =
      (std::ostringstream() << std::ifstream(LANEWISE_ROOT "/docs/options.md").rdbuf()).str();
  for (const OptionInfo &option : Options::table()) {
    EXPECT_NE(manual.find("| `" + std::string(option.name) + "` |"), std::string::npos)
        << option.name;
    if (!option.defaultValue.empty())
      EXPECT_NO_THROW(Options().set(option.name, option.defaultValue)) << option.name;
  }
}

TEST(OptionTable, ACompilesOptionsApplyOnTopOfTheEngines) {
  const Engine engine({{"cpu", "x86-64-v2"}, {"define", "A=40"}});
  const char *source = "int f(void) { return A + B; }";
  EXPECT_EQ(engine.emit(source, Format::Ir, {{"define", "B=2"}}).report.cpu, "x86-64-v2");
  const Module module = engine.compile(source, {{"define", "B=2"}, {"cpu", "x86-64"}});
  EXPECT_EQ(module.report().cpu, "x86-64");
  EXPECT_EQ(module.function<int()>()(), 42);
}

TEST(OptionTable, ReachesTheVectorizer) {
  const auto loopUnder = [](const Options &options) {
    return Engine({{"cpu", "x86-64-v4"}})
        .emit("void f(long n, float *x) { for (long i = 0; i < n; i++) x[i] += 1; }", Format::Ir,
              options)
        .report.loops.at(0);
  };
  const LoopReport forced = loopUnder({{"width", "4"}, {"interleave", "2"}});
  EXPECT_EQ(forced.width, 4U);
  EXPECT_EQ(forced.interleave, 2U);
  EXPECT_EQ(forced.plan, "");
  EXPECT_TRUE(loopUnder({{"plans", "on"}}).planGraph.starts_with("digraph"));
  EXPECT_EQ(loopUnder({{"disable", "slp, loop"}}).code, "disabled");
}

} // namespace
} // namespace lanewise
