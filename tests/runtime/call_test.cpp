// Calls by name and value.
#include "tests/expect_error.hpp"

#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace lanewise {
namespace {

using testing::ElementsAre;

Module saxpy() { return Engine().compileFile(LANEWISE_ROOT "/examples/saxpy.c"); }

Array floats(std::size_t size) { return Array::zeros(Kind::Float32, size); }

testing::AssertionResult rejects(const Module &module, const Arguments &arguments,
                                 std::initializer_list<std::string_view> parts,
                                 ErrorCode code = ErrorCode::BadArguments) {
  return failsWith(code, parts, [&] { module.call({}, arguments); });
}

/// A kernel that returns its `n`.
Module withExtents(const std::string &parameters) {
  return Engine().compile("long f(" + parameters + ") { return n; }");
}

std::int64_t sizeSeenBy(const std::string &parameters, const Arguments &arguments) {
  return std::get<std::int64_t>(withExtents(parameters).call({}, arguments).result);
}

TEST(Call, WritesToTheCallersArrays) {
  const std::vector<float> x{1, 2, 3};
  std::vector<float> y{4, 5, 6};
  const CallResult call =
      saxpy().call("saxpy", {{"a", 2}, {"x", Array::view(x)}, {"y", Array::view(y)}});
  EXPECT_THAT(y, ElementsAre(6, 9, 12));
  EXPECT_TRUE(std::holds_alternative<std::monostate>(call.result));
  ASSERT_EQ(call.outputs.size(), 1U);
  EXPECT_EQ(call.outputs.at("y").elements<float>().data(), y.data());
}

TEST(Call, SuppliesOutputsAsZeros) {
  const std::vector<float> x{1, 2, 3};
  const Module module = saxpy();
  const CallResult call = module.call({}, {{"n", 2}, {"a", 0.5}, {"x", Array::view(x)}});
  const std::span<float> y = call.outputs.at("y").elements<float>();
  EXPECT_THAT(std::vector(y.begin(), y.end()), ElementsAre(0.5, 1));
  EXPECT_EQ(module.call({}, {{"a", 1}, {"x", floats(0)}}).outputs.at("y").size(), 0U);
}

TEST(Call, InfersASizeFromAnyExtentThatFixesIt) {
  EXPECT_EQ(sizeSeenBy("int n, float x[n][n]", {{"x", floats(49)}}), 7);
  EXPECT_EQ(sizeSeenBy("long n, int k, float x[n + k - 1]", {{"k", 3}, {"x", floats(10)}}), 8);
  EXPECT_EQ(sizeSeenBy("int k, long n, float x[k * n], float y[k]",
                       {{"x", floats(12)}, {"y", floats(4)}}),
            3);
  EXPECT_EQ(sizeSeenBy("long n, float bits[(n + 7) / 8], float x[n]",
                       {{"bits", floats(2)}, {"x", floats(11)}}),
            11);
  EXPECT_EQ(sizeSeenBy("long n, float x[n > 2 ? n << 1 : 0]", {{"x", floats(10)}}), 5);
  EXPECT_TRUE(rejects(withExtents("long n, float x[n / 8]"), {{"x", floats(2)}}, {"'n'"}));
  EXPECT_TRUE(rejects(withExtents("long n, float x[n * n]"), {{"x", floats(5)}}, {"'n'"}));
}

TEST(Call, ChecksLengths) {
  const Module module = saxpy();
  EXPECT_TRUE(rejects(module, {{"n", 4}, {"a", 1}, {"x", floats(3)}},
                      {"'x' has 3 elements", "n=4 needs 4"}));
  EXPECT_TRUE(rejects(module, {{"a", 1}, {"x", floats(3)}, {"y", floats(2)}},
                      {"'y' has 2 elements", "from the length of 'x'"}));
  EXPECT_TRUE(rejects(module, {{"a", 1}, {"x", floats(3)}, {"y", floats(4)}}, {"give 'n'"}));
  EXPECT_TRUE(rejects(withExtents("long n, float t[static 256]"), {{"n", 0}, {"t", floats(255)}},
                      {"needs 256"}));
}

TEST(Call, RefusesExtentsThatCannotBe) {
  EXPECT_TRUE(rejects(withExtents("unsigned long n, float y[n - 1]"), {{"n", 0}}, {"negative"}));
  EXPECT_TRUE(rejects(withExtents("long n, float y[n * n]"), {{"n", 1L << 40}}, {"overflows"}));
  EXPECT_TRUE(rejects(withExtents("long n, float y[8 / n]"), {{"n", 0}}, {"divides by zero"}));
  EXPECT_TRUE(rejects(withExtents("unsigned long n, float y[n]"), {{"n", ~0UL}}, {"overflows"}));
  EXPECT_TRUE(rejects(withExtents("long n, float y[n]"), {{"n", 1L << 40}}, {"4 GiB"},
                      ErrorCode::TooLarge));
  EXPECT_TRUE(
      rejects(withExtents("unsigned char n, float x[n]"), {{"x", floats(256)}}, {"makes 'n' 256"}));
}

TEST(Call, NeedsEveryInput) {
  const Module module = saxpy();
  EXPECT_TRUE(rejects(module, {{"x", floats(3)}}, {"no value for 'a'", "void saxpy(size_t n"}));
  EXPECT_TRUE(rejects(module, {{"alpha", 1}}, {"no parameter 'alpha'", "n, a, x, y"}));
  EXPECT_TRUE(rejects(withExtents("long n, float *y"), {{"n", 1}}, {"'y' has no extent"}));
  EXPECT_TRUE(rejects(withExtents("long n, const long *p, float y[*p]"),
                      {{"n", 1}, {"p", Array::zeros(Kind::Int64, 1)}}, {"'y' has no extent"}));
}

TEST(Call, ChecksTypes) {
  const Module module = saxpy();
  const std::vector<float> constant{1};
  EXPECT_TRUE(rejects(module, {{"a", floats(1)}}, {"'a'", "give it a number"}));
  EXPECT_TRUE(rejects(module, {{"x", 1}}, {"'x'", "give it an array"}));
  EXPECT_TRUE(rejects(module, {{"x", Array::zeros(Kind::Float64, 1)}}, {"float32", "float64"}));
  EXPECT_TRUE(rejects(module, {{"y", Array::view(constant)}}, {"read-only"}));
  const Array block = floats(2);
  EXPECT_TRUE(rejects(module, {{"x", Array(Kind::Float32, &block.bytes()[1], 1)}}, {"aligned"}));
  EXPECT_TRUE(rejects(withExtents("long n, float **p"), {}, {"'p' is float **"}));
  EXPECT_TRUE(rejects(Engine().compile("void *f(void) { return 0; }"), {}, {"returns void *"}));
}

TEST(Call, SaysWhyAStructIsNotPlain) {
  // Without limits, the last of these would have 2^40 fields.
  std::string doubling = "struct s0 { char c; };";
  for (int level = 0; level < 40; ++level)
    doubling += "struct s" + std::to_string(level + 1) + " { struct s" + std::to_string(level) +
                " a, b; };";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"union u { int a; float b; }; typedef union u t;", "it is a union"},
      {"typedef struct { union { int a; float b; }; } t;", "it holds a union"},
      {"typedef struct { struct { int a : 3; } in; } t;", "'in.a' is a bit-field"},
      {"typedef struct { int a; float *next[2]; } t;", "'next' is a pointer"},
      {"typedef struct { long double x; } t;", "'x' is long double"},
      {"typedef struct { int n; float x[]; } t;", "'x' is a flexible array"},
      {"typedef struct {} t;", "it has no fields"},
      {"typedef struct hidden t;", "not defined"},
      {"typedef struct { char c[1L << 31]; } t;", "1 GiB"},
      {doubling + "typedef struct s7 t;", "256 fields"},
      {doubling + "typedef struct s40 t;", "8 structs"}};
  for (const auto &[types, cause] : cases)
    EXPECT_TRUE(rejects(Engine().compile(types + "void f(t *p) {}"), {}, {"'p' is t *", cause}));
  EXPECT_TRUE(
      rejects(Engine().compile("struct s { int a; }; void f(struct s p) {}"), {}, {"by value"}));
}

TEST(Call, AlignsStructsAsTheyAsk) {
  const Module module = Engine().compile(
      "struct __attribute__((aligned(256))) s { int a; };"
      "long f(struct s *p) { volatile long at = (long)p; return ++p->a + at % 256; }");
  const Array block = Array::zeros(Kind::UInt8, 260);
  const Array odd(module.signature().parameters[0].type.element(),
                  &block.elements<std::uint8_t>()[4], 1);
  EXPECT_EQ(std::get<std::int64_t>(module.call({}, {{"p", odd}}).result), 1);
  EXPECT_EQ(block.elements<std::uint8_t>()[4], 1);
}

TEST(Call, ChecksRanges) {
  const Module module = withExtents("int n, unsigned char b, float x, _Bool t");
  EXPECT_TRUE(rejects(module, {{"n", 1L << 31}}, {"-2147483648 to 2147483647"}));
  EXPECT_TRUE(rejects(module, {{"n", 1.5}}, {"whole number"}));
  EXPECT_TRUE(rejects(module, {{"n", NAN}}, {"whole number"}));
  EXPECT_TRUE(rejects(module, {{"b", -1}}, {"0 to 255"}));
  EXPECT_TRUE(rejects(module, {{"x", 1e39}}, {"'x'"}));
  EXPECT_TRUE(rejects(module, {{"t", 2}}, {"0 to 1"}));
}

TEST(Call, PassesEveryKindInRegistersAndOnTheStack) {
  const Module module = Engine().compile(R"(
double all(signed char a, unsigned char b, short c, unsigned short d, int e, unsigned f, long g,
           _Bool h, float i, double j) { return 0.0 + a + b + c + d + e + f + g + h + i + j; }
unsigned long same(unsigned long x) { return x; }
signed char negative(void) { return -5; })");
  const Arguments arguments{{"a", -128}, {"b", 255}, {"c", -32768},      {"d", 65535},
                            {"e", -1},   {"f", 4e9}, {"g", -4000000000}, {"h", 1},
                            {"i", 0.5},  {"j", 0.25}};
  EXPECT_EQ(std::get<double>(module.call("all", arguments).result), 32894.75);
  EXPECT_EQ(std::get<std::uint64_t>(module.call("same", {{"x", ~0UL}}).result), ~0UL);
  EXPECT_EQ(std::get<std::int64_t>(module.call("negative", {}).result), -5);
}

TEST(Call, IrIntegersTakeEitherSign) {
  const Module module = Engine().compile("define i32 @f(i32 %x) { ret i32 %x }");
  EXPECT_EQ(std::get<std::int64_t>(module.call({}, {{"x", 0xffffffffL}}).result), -1);
  EXPECT_TRUE(rejects(module, {{"x", 1L << 32}}, {"-2147483648 to 4294967295"}));
}

} // namespace
} // namespace lanewise
