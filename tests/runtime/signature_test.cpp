#include "tests/expect_error.hpp"

#include <lanewise/lanewise.hpp>

#include <array>

namespace lanewise {
namespace {

template <typename Prototype>
testing::AssertionResult mismatches(const Module &module, std::string_view part) {
  return failsWith(ErrorCode::WrongSignature, {part, module.signature().spelling},
                   [&] { std::ignore = module.function<Prototype>(); });
}

TEST(Reflection, DescribesEachKernel) {
  const Module module = Engine().compile(R"(#include <stdbool.h>
#include <stddef.h>
enum mode { OFF, ON };
static int local(void) { return 0; }
bool f(size_t n, int k, const float a[n + 1][k], short *out, enum mode m, char **names) { return local(); }
void g(void) {})");
  ASSERT_EQ(module.report().kernels.size(), 2U);
  const Signature &f = module.signature("f");
  EXPECT_EQ(
      f.spelling,
      "bool f(size_t n, int k, const float a[n + 1][k], short *out, enum mode m, char **names)");
  EXPECT_EQ(f.result.kind, Kind::Bool);
  EXPECT_EQ(f.parameters[0].type.kind, Kind::UInt64);
  EXPECT_EQ(f.parameters[2].extent, "(n + 1) * k");
  EXPECT_EQ(f.parameters[2].type.kind, Kind::Float32);
  EXPECT_TRUE(f.parameters[2].type.readOnly);
  EXPECT_EQ(f.parameters[3].extent, "");
  EXPECT_FALSE(f.parameters[3].type.readOnly);
  EXPECT_EQ(f.parameters[4].type.kind, Kind::UInt32);
  EXPECT_EQ(f.parameters[5].type.indirection, 2U);
}

TEST(LookUp, NamesTheKernelsThatThereAre) {
  const Module module = Engine().compile("void saxpy(void) {} void dot(void) {}");
  const auto fails = [&](std::string_view name, std::string_view part) {
    return failsWith(ErrorCode::UnknownFunction, {part},
                     [&] { std::ignore = module.function<void()>(name); });
  };
  EXPECT_TRUE(fails("saxpi", "did you mean 'saxpy'"));
  EXPECT_TRUE(fails("convolve", "saxpy, dot"));
  EXPECT_TRUE(fails("", "2 kernels"));
}

TEST(LookUp, ChecksEveryType) {
  const Module module = Engine().compile("float f(long n, const float *x, float *y) { return n; }");
  EXPECT_EQ(module.function<float(long long, float *, void *)>()(3, nullptr, nullptr), 3);
  EXPECT_TRUE(mismatches<float(long, const float *)>(module, "takes 3 parameters, not 2"));
  EXPECT_TRUE(mismatches<double(long, const float *, float *)>(module, "returns float"));
  EXPECT_TRUE(mismatches<float(int, const float *, float *)>(module, "'n' is long, not int32"));
  EXPECT_TRUE(mismatches<float(size_t, const float *, float *)>(module, "not uint64"));
  EXPECT_TRUE(mismatches<float(long, const double *, float *)>(module, "'x'"));
  EXPECT_TRUE(mismatches<float(long, const float *, const float *)>(module, "'y'"));
  EXPECT_TRUE(mismatches<float(long, const float *, float **)>(module, "'y'"));
  EXPECT_TRUE(mismatches<float(long, const float *, long)>(module, "'y'"));
}

struct Point {
  double x, y, z;
};

TEST(LookUp, TakesStructsAndPointersToPointers) {
  const Module module = Engine().compile(R"(struct point { double x, y, z; };
struct point f(struct point p, const float *const *rows, int (*pick)(void)) {
  p.z += rows[pick()][0];
  return p;
})");
  const float value = 4;
  const std::array<const float *, 2> rows{nullptr, &value};
  const auto f = module.function<Point(Point, const float *const *, int (*)())>();
  EXPECT_EQ(f({1, 2, 3}, rows.data(), [] { return 1; }).z, 7);
  EXPECT_TRUE((mismatches<Point(std::array<double, 2>, const float *const *, int (*)())>(
      module, "a struct of 16 bytes")));
}

TEST(LookUp, TakesComplexAndWideNumbersByAnyName) {
  using Complex = std::complex<float>;
  const Module module = Engine().compile(R"(struct pair { float a, b; };
float _Complex f(__int128 w, const float _Complex *z, const struct pair *p) { return *z * (float)(w >> 64) + p->b; })");
  const Complex z(1, 2);
  EXPECT_EQ(module.function<Complex(Int128, const Complex *, const Complex *)>()({3, 0}, &z, &z),
            Complex(5, 6));
  EXPECT_TRUE((mismatches<Complex(UInt128, const Complex *, const Point *)>(module, "'w'")));
  Signature unnamed = module.signature();
  unnamed.result.kind = unnamed.parameters[0].type.kind = unnamed.parameters[1].type.kind =
      Kind::Other;
  EXPECT_EQ(module.checkedSymbol("f", unnamed), module.symbol("f"));
}

TEST(LookUp, IrHasSizesButFewSigns) {
  const Module module =
      Engine().compile("define i32 @f(i32 %a, i8 zeroext %b, ptr %p) { ret i32 %a }");
  EXPECT_EQ(module.function<unsigned(unsigned, std::uint8_t, Point *)>()(7, 0, nullptr), 7U);
  EXPECT_TRUE(mismatches<int(long, std::uint8_t, void *)>(module, "'a'"));
  EXPECT_TRUE(mismatches<int(float, std::uint8_t, void *)>(module, "'a'"));
  EXPECT_TRUE(mismatches<int(int, std::int8_t, void *)>(module, "'b'"));
}

TEST(LookUp, RefusesWhatAPlainCallWouldGetWrong) {
  EXPECT_TRUE(
      mismatches<int(int)>(Engine().compile("int f(int n, ...) { return n; }"), "variadic"));
  EXPECT_TRUE(mismatches<float(float)>(Engine().compile("float f(x) float x; { return x; }"),
                                       "'x' is double"));
  const Module foreign = Engine().compile("__attribute__((ms_abi)) int f(int n) { return n; }");
  EXPECT_TRUE(failsWith(ErrorCode::WrongSignature, {"calling convention"},
                        [&] { std::ignore = foreign.function<int(int)>(); }));
}

} // namespace
} // namespace lanewise
