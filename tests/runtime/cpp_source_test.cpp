#include "tests/expect_error.hpp"

#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

#include <numeric>

namespace lanewise {
namespace {

using enum ErrorCode;
using testing::ElementsAre;

Module compile(const std::string &source) {
  return Engine().compile(source, {{"source-name", "k.cpp"}});
}

TEST(CppSource, AlgorithmsVectorizeAtTheUsersLine) {
  const Module module = compile(R"(#include <algorithm>
#include <numeric>
#include <span>
using In = std::span<const int>;
using Out = std::span<int>;
long find(In x, Out) { return std::find(x.begin(), x.end(), 77) - x.begin(); }
long transform(In x, Out y) { std::transform(x.begin(), x.end(), y.begin(), [](int a) { return 3 * a; }); return y[5]; }
long copy_if(In x, Out y) { return std::copy_if(x.begin(), x.end(), y.begin(), [](int a) { return a > 90; }) - y.begin(); }
long accumulate(In x, Out) { return std::accumulate(x.begin(), x.end(), 0); }
long min_element(In x, Out) { return std::min_element(x.begin(), x.end()) - x.begin(); }
long scan(In x, Out y) { std::inclusive_scan(x.begin(), x.end(), y.begin()); return y[99]; }
)");
  std::vector<int> x(100);
  std::vector<int> y(100);
  std::iota(x.rbegin(), x.rend(), 0);
  unsigned line = 6;
  for (const auto &[name, wanted] :
       std::initializer_list<std::pair<const char *, long>>{{"find", 22},
                                                            {"transform", 282},
                                                            {"copy_if", 9},
                                                            {"accumulate", 4950},
                                                            {"min_element", 99},
                                                            {"scan", 4950}}) {
    EXPECT_EQ(module.function<long(std::span<const int>, std::span<int>)>(name)(x, y), wanted)
        << name;
    const CallResult call = module.call(
        name, {{"x", Array::view(x)}, {module.signature(name).parameters[1].name, Array::view(y)}});
    EXPECT_EQ(std::get<std::int64_t>(call.result), wanted) << name;
    EXPECT_TRUE(std::ranges::any_of(module.report().loops, [&](const auto &loop) {
      return loop.function == name && loop.line == line && loop.vectorized;
    })) << name;
    ++line;
  }
}

TEST(CppSource, TakesTemplatesAndTheLibrarysTypes) {
  const Module module = compile(R"(#include <array>
#include <bit>
#include <complex>
template <int N> constexpr int square = N * N;
namespace signal {
void turn(const std::array<float, 2> &by, int n, std::complex<float> *z, int &bits) {
  for (int i = 0; i < n; i++) z[i] *= std::complex<float>(by[0], by[1]);
  bits = std::popcount(unsigned(square<7>));
}
})");
  const std::vector<float> by{0, 1};
  std::vector<std::complex<float>> z{{1, 2}};
  const CallResult call =
      module.call("turn", {{"by", Array::view(by)}, {"n", 1}, {"z", Array::view(z)}});
  EXPECT_THAT(z, ElementsAre(std::complex<float>(-2, 1)));
  EXPECT_EQ(call.outputs.at("bits").elements<int>()[0], 3);
}

TEST(CppSource, AnOverloadedNameListsTheChoices) {
  const Module module =
      compile("int f(int a) { return a; } int f(float a) { return 1; } int g() { return f(7); }");
  EXPECT_TRUE(failsWith(UnknownFunction, {"f(int a)", "f(float a)"},
                        [&] { module.call("f", {{"a", 1}}); }));
  EXPECT_EQ(module.function<int()>("g")(), 7);
}

TEST(CppSource, AnExceptionIsAnError) {
  const Module module = compile(R"(#include <vector>
int f(int a) {
  if (a < 0) throw a;
  try { return std::vector<int>(2, 5).at(a); } catch (...) { if (a == 2) return -1; throw; }
})");
  EXPECT_TRUE(failsWith(KernelThrew, {"int"}, [&] { module.call("f", {{"a", -1}}); }));
  EXPECT_TRUE(failsWith(KernelThrew, {"_M_range_check"}, [&] { module.call("f", {{"a", 3}}); }));
  EXPECT_EQ(module.function<int(int)>("f")(1), 5);
  EXPECT_EQ(module.function<int(int)>("f")(2), -1);
  EXPECT_TRUE(failsWith(KernelThrew, {}, [] { compile("int f() { throw 1; } int early = f();"); }));
}

TEST(CppSource, AnExceptionOutlivesItsModule) {
  EXPECT_TRUE(failsWith(KernelThrew, {"my own"}, [] {
    compile(R"(#include <exception>
struct Own : std::exception { const char *what() const noexcept override { return "my own"; } };
void f() { throw Own(); })")
        .call("f", {});
  }));
}

TEST(CppSource, DestructorsRunWhenTheModuleGoes) {
  int count = 0;
  compile(
      "struct Last { int *place; ~Last() { ++*place; } }; void f(int *p) { static Last last{p}; }")
      .function<void(int *)>("f")(&count);
  EXPECT_EQ(count, 1);
}

} // namespace
} // namespace lanewise
