// An engine precompiles headers that it has seen before, which must change no result.
#include "tests/expect_error.hpp"
#include "tests/scratch_folder.hpp"

#include <lanewise/lanewise.hpp>
#include <lanewise/sandbox.hpp>

#include <gmock/gmock.h>

namespace lanewise {
namespace {

class Headers : public testing::Test {
protected:
  /// Compiles it cold, while the headers are kept, and warm.
  void expect(int wanted, const std::string &source, const Options &options = {}) const {
    for (int round = 0; round < 3; ++round)
      EXPECT_EQ(engine.compile(source, options).function<int()>("f")(), wanted) << round << source;
  }

  Engine engine;
};

TEST_F(Headers, FollowTheMacrosAndTheCpu) {
  const std::string source =
      "#include <assert.h>\nint f(void) { int a = N; assert(++a); return a; }";
  expect(2, source, {{"define", "N=1"}});
  expect(6, source, {{"define", "N=5"}});
  expect(5, source, {{"define", "N=5"}, {"define", "NDEBUG"}});
  expect(5, "#define NDEBUG\n" + source, {{"define", "N=5"}});
  const std::string fused =
      "#include <math.h>\nint f(void) {\n#ifdef __SSE4_2__\nreturn 1;\n#endif\nreturn 0; }";
  expect(1, fused, {{"cpu", "x86-64-v2"}});
  expect(0, fused, {{"cpu", "x86-64"}});
}

TEST_F(Headers, ThatChangeOrAreHiddenAreReadAgain) {
  const ScratchFolder folder;
  const Options options{{"include", (folder.path() / "first").string()},
                        {"system-include", (folder.path() / "second").string()}};
  const std::string source = "#include <own.h>\nint f(void) { return value; }";
  folder.write("first/other.h", "");
  for (const auto &[name, value] : {std::pair{"second", 1}, {"second", 2}, {"first", 3}}) {
    folder.write(std::string(name) + "/own.h", "enum { value = " + std::to_string(value) + " };");
    expect(value, source, options);
  }
}

TEST_F(Headers, KeepTheLinesOfErrorsAndLoops) {
  const std::string start = "// Two lines.\n#include <math.h>\n\n#include <stdint.h>\n";
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(failsWith(ErrorCode::CompileError, {":5:"},
                          [&] { std::ignore = engine.compile(start + "int a = b;"); }));
    const Module module =
        engine.compile(start + "void f(int n, float *x) { while (n--) x[n] = fabsf(x[n]); }");
    EXPECT_THAT(module.report().loops, testing::ElementsAre(testing::Field(&LoopReport::line, 5)));
  }
}

TEST_F(Headers, APreludeIsInlinedAndIsNoKernel) {
  const Options options{{"prelude",
                         "#define K 3\nstatic inline int scale(int a) { return K * a; }\n"
                         "static int calls; inline int next(void) { return ++calls; }"}};
  const Engine host(options);
  const Sandbox sandbox;
  const std::string source =
      "int f(int n, int x[n]) { while (n--) x[n] = scale(x[n]); return next(); }";
  for (int round = 0; round < 3; ++round) {
    const Module module = host.compile(source);
    std::vector<int> x{1, 2};
    EXPECT_EQ(std::get<std::int64_t>(module.call({}, {{"x", Array::view(x)}}).result), 1);
    sandbox.compile(source, options).call({}, {{"x", Array::view(x)}});
    EXPECT_THAT(x, testing::ElementsAre(9, 18));
    EXPECT_TRUE(module.report().loops.at(0).vectorized);
  }
}

TEST_F(Headers, OfCppAreKeptInASandboxToo) {
  const Sandbox sandbox;
  for (int round = 0; round < 3; ++round) {
    const std::string source =
        "#include <algorithm>\nint f() { return std::max(" + std::to_string(round) + ", 1); }";
    const SandboxedModule module = sandbox.compile(source, {{"language", "c++"}});
    EXPECT_EQ(std::get<std::int64_t>(module.call("f", {}).result), std::max(round, 1));
  }
}

} // namespace
} // namespace lanewise
