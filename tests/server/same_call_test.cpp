#include "tests/server/same_call.hpp"

#include "tests/expect_error.hpp"

#include <lanewise/sandbox.hpp>

#include <array>
#include <numeric>

namespace lanewise {
namespace {

using Ints = std::vector<int>;

Array part(std::span<int> whole, std::size_t first, std::size_t count) {
  return Array::view(whole.subspan(first, count));
}

/// 0, 1, 2 and so on.
Array counting(const std::vector<std::size_t> &shape) {
  const Array array =
      Array::zeros(Kind::Int32, std::reduce(shape.begin(), shape.end(), 1UL, std::multiplies()));
  std::iota(array.elements<int>().begin(), array.elements<int>().end(), 0);
  return array.withShape(shape);
}

Ints output(const CallResult &call, const std::string &name) {
  const std::span<int> elements = call.outputs.at(name).elements<int>();
  return {elements.begin(), elements.end()};
}

std::int64_t result(const CallResult &call) { return std::get<std::int64_t>(call.result); }

testing::AssertionResult refuses(const Caller &call, const Arguments &arguments,
                                 std::initializer_list<std::string_view> parts) {
  return failsWith(ErrorCode::BadArguments, parts, [&] { call(arguments); });
}

/// Sets each element of `b` to one more than that of `a`.
std::string successor(const std::string &arrays) {
  return "void f(int n, " + arrays + ") { for (int i = 0; i < n; i++) b[i] = a[i] + 1; }";
}

std::string rowSums(const std::string &matrix) {
  return "void f(int n, int m, const int " + matrix +
         ", int sums[n]) {\n"
         "  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) sums[i] += a[i][j];\n}";
}

TEST_P(SameCall, OneArrayForTwoParameters) {
  Ints x{1, 0, 0, 0};
  const CallResult call = compile("void f(int n, int a[n], int b[n]) {\n"
                                  "  for (int i = 1; i < n; i++) b[i] = a[i - 1] + 1;\n}")(
      {{"a", Array::view(x)}, {"b", Array::view(x)}});
  EXPECT_EQ(x, (Ints{1, 2, 3, 4}));
  EXPECT_EQ(output(call, "a"), x);
}

TEST_P(SameCall, ArraysThatOverlapInPart) {
  const Caller call = compile(successor("const int a[n], int b[n]"));
  constexpr std::size_t size = 1500;
  for (const auto [from, to] : {std::pair(0, 1), {1, 0}, {0, 1100}, {0, 1500}, {1499, 0}}) {
    Ints x(2 * size);
    Ints expected = x;
    for (std::size_t index = 0; index < size; ++index)
      expected[to + index] = expected[from + index] + 1;
    call({{"a", part(x, from, size)}, {"b", part(x, to, size)}});
    EXPECT_EQ(x, expected) << from << " to " << to;
  }
}

TEST_P(SameCall, DistancesSurviveAChainOfOverlapsAndTypes) {
  Ints x(8);
  auto *bytes = reinterpret_cast<std::uint8_t *>(x.data());
  const CallResult call =
      compile("long f(unsigned char *a, const int *b, const char *c, const int *end) {\n"
              "  a[3] = 7;\n"
              "  return b[0] + 10 * (c - (char *)a) + 1000 * ((char *)end - c);\n}")(
          {{"a", Array(Kind::UInt8, bytes + 1, 4)},
           {"b", part(x, 1, 3)},
           {"c", Array(Kind::Int8, bytes + 15, 5)},
           {"end", part(x, 5, 0)}});
  EXPECT_EQ(result(call), 5147);
  EXPECT_EQ(x[1], 7);
}

TEST_P(SameCall, RestrictArraysMustBeApart) {
  Ints x(8);
  const Arguments shifted{{"n", 4}, {"a", part(x, 0, 4)}, {"b", part(x, 3, 4)}};
  for (const char *arrays : {"const int a[restrict n], int b[n]", "const int *a, int *restrict b",
                             "int *restrict a, int *b"})
    EXPECT_TRUE(refuses(compile(successor(arrays)), shifted, {"'a' and 'b' overlap", "restrict"}));
  EXPECT_TRUE(refuses(compile("define void @f(i32 %n, ptr noalias %a, ptr %b) {\n"
                              "  store i32 1, ptr %b\n  ret void\n}"),
                      shifted, {"'a' is noalias"}));
  EXPECT_EQ(x, Ints(8));

  const Arguments halves{{"n", 4}, {"a", Array::view(x)}, {"b", part(x, 4, 4)}};
  compile(successor("const int a[restrict n], int b[restrict n]"))(halves);
  EXPECT_EQ(x, (Ints{0, 0, 0, 0, 1, 1, 1, 1}));
  EXPECT_TRUE(
      refuses(compile(successor("const int a[restrict static 1], int *b")), halves, {"overlap"}));
  EXPECT_EQ(
      result(compile("int f(const int *restrict a, const int *restrict b) { return *a + *b; }")(
          {{"a", part(x, 4, 4)}, {"b", part(x, 4, 4)}})),
      2);
}

TEST_P(SameCall, ArraysOfUnrelatedTypesMustBeApart) {
  Ints x(3);
  const auto as = [&](Kind kind) {
    return Arguments{{"a", Array(kind, x.data(), 2)}, {"b", part(x, 1, 2)}};
  };
  EXPECT_TRUE(refuses(compile(successor("const float a[n], int b[n]")), as(Kind::Float32),
                      {"float and int"}));
  compile(successor("const unsigned a[n], int b[n]"))(as(Kind::UInt32));
  EXPECT_EQ(x, (Ints{0, 1, 2}));
  // As a float, a small integer is nearly zero.
  compile("typedef float __attribute__((may_alias)) any;\n" +
          successor("const any a[n], int b[n]"))(as(Kind::Float32));
  EXPECT_EQ(x, (Ints{0, 1, 1}));
}

TEST_P(SameCall, AShapeGivesSizes) {
  for (const char *matrix : {"a[n][m]", "a[n][m + 0]"})
    EXPECT_EQ(output(compile(rowSums(matrix))({{"a", counting({3, 4})}}), "sums"),
              (Ints{6, 22, 38}));
  for (const char *matrix : {"a[n][m]", "a[][m]", "(*a)[m]"}) {
    const Caller call = compile(rowSums(matrix));
    EXPECT_EQ(output(call({{"n", 2}, {"a", counting({3, 4})}}), "sums"), (Ints{6, 22})) << matrix;
    EXPECT_TRUE(refuses(call, {{"n", 4}, {"m", 3}, {"a", counting({3, 4})}},
                        {"'a' has the shape [3, 4]", "[m] with", "m=3"}));
  }
}

TEST_P(SameCall, AShapeMustHaveTheStatedRows) {
  const Caller call = compile(rowSums("a[n][m]"));
  const auto fourByThree = [](const std::vector<std::size_t> &shape) {
    return Arguments{{"n", 4}, {"m", 3}, {"a", counting(shape)}};
  };
  for (const auto &shape :
       {std::vector<std::size_t>{12}, {4, 3}, {5, 3}, {2, 2, 3}, {1, 4, 3}, {4, 3, 1}})
    EXPECT_EQ(output(call(fourByThree(shape)), "sums"), (Ints{3, 12, 21, 30}));
  for (const auto &shape :
       {std::vector<std::size_t>{6, 2}, {4, 4}, {3, 3}, {12, 1}, {1, 3, 4}, {3, 2, 2}})
    EXPECT_TRUE(refuses(call, fourByThree(shape), {"shape", "a[n][m] with n=4, m=3"}));
  EXPECT_TRUE(refuses(call, {{"n", 0}, {"m", -3}, {"a", counting({0})}}, {"negative"}));
  EXPECT_TRUE(refuses(compile("void f(int n, int a[n][n]) {}"), {{"a", counting({4, 9})}},
                      {"from the shape of 'a'"}));
  EXPECT_EQ(result(compile("int f(int n, int a[n]) { return n; }")({{"a", counting({4, 9})}})), 36);
}

TEST_P(SameCall, AConstantArrayIsSuppliedWithItsShape) {
  const Options matrix{{"const", "a=[[1, 2, 3], [4, 5, 6]]"}};
  const Caller call = compile(rowSums("a[n][m]"), matrix);
  EXPECT_EQ(output(call({}), "sums"), (Ints{6, 15}));
  EXPECT_TRUE(refuses(call, {{"n", 3}, {"m", 2}}, {"shape [2, 3]"}));
  EXPECT_TRUE(failsWith(ErrorCode::BadArguments, {"[3][2]"},
                        [&] { std::ignore = compile(rowSums("a[3][2]"), matrix); }));
  EXPECT_TRUE(failsWith(ErrorCode::BadArguments, {"rows differ"}, [&] {
    std::ignore = compile(rowSums("a[n][m]"), {{"const", "a=[[1,2],[3]]"}});
  }));
}

TEST_P(SameCall, AnArrayGetsTheAlignmentThatItsParameterStates) {
  // It stores the address, since an optimizer knows what a test of it gives.
  const std::string body = "{ x[0] += 5; *at = (long)x; }";
  const std::array<std::pair<std::string, long>, 4> kernels{{
      {"define void @f(ptr align 4096 %x, ptr %at) {\n  %old = load i32, ptr %x\n"
       "  %new = add i32 %old, 5\n  store i32 %new, ptr %x\n  %address = ptrtoint ptr %x to i64\n"
       "  store i64 %address, ptr %at\n  ret void\n}",
       4096},
      {"void f(int *x __attribute__((align_value(128))), long *at)" + body, 128},
      {"typedef int *Row __attribute__((align_value(64)));\nvoid f(Row x, long *at)" + body, 64},
      {"typedef int Wide __attribute__((aligned(32)));\nvoid f(Wide *x, long *at)" + body, 32},
  }};
  for (const auto &[source, alignment] : kernels) {
    alignas(64) std::array x{1, 2, 3, 4};
    std::array<long, 1> at{1};
    const CallResult call = compile(source, {})({{"x", part(x, 1, 3)}, {"at", Array::view(at)}});
    EXPECT_EQ(at[0] % alignment, 0) << source;
    EXPECT_EQ(x, (std::array{1, 7, 3, 4}));
    EXPECT_EQ(call.outputs.at("x").elements<int>().data(), &x[1]);
  }
}

TEST_P(SameCall, AlignmentKeepsOverlapOrIsRefused) {
  const std::string aligned = " __attribute__((align_value(64)))";
  alignas(64) std::array<int, 6> x{};
  const Arguments shifted{{"n", 4}, {"a", part(x, 1, 4)}, {"b", part(x, 2, 4)}};
  compile(successor("const int *a, int *b" + aligned))(shifted);
  EXPECT_EQ(x, (std::array{0, 0, 1, 2, 3, 4}));
  EXPECT_TRUE(refuses(compile(successor("const int *a" + aligned + ", int *b" + aligned)), shifted,
                      {"cannot both be aligned"}));
  EXPECT_TRUE(refuses(compile("define void @f(ptr align 8192 %x) { ret void }"),
                      {{"x", counting({1})}}, {"limit of 4096"}));
}

TEST_P(SameCall, AnArrayMustBeDereferenceable) {
  const Array null(Kind::Int32, static_cast<void *>(nullptr), 0);
  const Caller always = compile("define i32 @f(ptr dereferenceable(16) %x) { ret i32 1 }");
  EXPECT_EQ(result(always({{"x", counting({4})}})), 1);
  EXPECT_TRUE(refuses(always, {{"x", counting({3})}}, {"12 bytes", "16 to be dereferenceable"}));
  EXPECT_TRUE(refuses(always, {{"x", null}}, {"0 bytes"}));
  const Caller orNull = compile("define i32 @f(ptr dereferenceable_or_null(16) %x) { ret i32 2 }");
  EXPECT_EQ(result(orNull({{"x", null}})), 2);
  EXPECT_TRUE(refuses(orNull, {{"x", counting({0})}}, {"0 bytes"}));
}

TEST_P(SameCall, AnEmptyArrayIsNullOnlyWhereItWasAndMayBe) {
  const Arguments null{{"x", Array(Kind::Int32, static_cast<void *>(nullptr), 0)}};
  const std::string body = " { return (long)x; }";
  const Caller plain = compile("long f(int *x)" + body);
  EXPECT_EQ(result(plain(null)), 0);
  EXPECT_NE(result(plain({{"x", counting({0})}})), 0);
  for (const std::string &source :
       {"__attribute__((nonnull)) long f(int *x)" + body, "long f(int n, int x[static n])" + body,
        std::string(
            "define i64 @f(ptr nonnull %x) {\n %r = ptrtoint ptr %x to i64\n ret i64 %r\n}")})
    EXPECT_NE(result(compile(source)(null)), 0) << source;
}

INSTANTIATE_TEST_SUITE_P(Here, SameCall,
                         testing::Values(Way{"InProcess", [] { return compilerOf(Engine()); }},
                                         Way{"InASandbox", [] { return compilerOf(Sandbox()); }}));

} // namespace
} // namespace lanewise
