// Complex, half and wide numbers, and structs, in every way of making a call by name.
#include "tests/expect_error.hpp"
#include "tests/server/same_call.hpp"

#include <array>
#include <complex>

namespace lanewise {
namespace {

using namespace std::complex_literals;
using Complex = std::complex<double>;

constexpr auto bad = ErrorCode::BadArguments;

struct Particle {
  bool alive;
  std::array<double, 2> position;
  std::complex<float> spin;
};
constexpr std::string_view particle =
    "struct particle { _Bool alive; double position[2]; float _Complex spin; };\n";

TEST_P(SameCall, NumbersOfEveryKindReachTheirRegistersOrTheStack) {
  // One register of each class is left when a pair comes, and a later number must take it.
  const Caller call = compile(R"(
    double _Complex f(long a, __int128 b, unsigned __int128 c, __int128 d, short e, signed char g,
                      __int128 h, _Float16 i, __bf16 j, float _Complex k, double _Complex l,
                      double _Complex m, double _Complex n, float o, _Float16 p, __bf16 q,
                      float _Complex r, double out[18]) {
      const double all[] = {a, b >> 64, c >> 64, d >> 64, e, g, h >> 64, i, j, __imag__ k,
                            __imag__ l, __real__ m, __imag__ n, o, p, q, __imag__ r, (long)h};
      __builtin_memcpy(out, all, sizeof all);
      return n;
    })");
  const CallResult done = call({{"a", 1},
                                {"b", Int128(-2, 0)},
                                {"c", UInt128(3, 0)},
                                {"d", Int128(4, 0)},
                                {"e", -5},
                                {"g", -6},
                                {"h", Int128(7, 18)},
                                {"i", 8},
                                {"j", 9.0},
                                {"k", 10i},
                                {"l", 11i},
                                {"m", 12},
                                {"n", -1.0 + 13i},
                                {"o", 14},
                                {"p", 15},
                                {"q", 16},
                                {"r", 17i}});
  const std::span<double> out = done.outputs.at("out").elements<double>();
  EXPECT_EQ(
      std::vector(out.begin(), out.end()),
      (std::vector<double>{1, -2, 3, 4, -5, -6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18}));
  EXPECT_EQ(std::get<Complex>(done.result), -1.0 + 13i);
}

TEST_P(SameCall, ResultsOfEveryKind) {
  const auto negated = [&](const std::string &type, const Value &x) {
    return compile(type + " f(" + type + " x) { return -x; }")({{"x", x}}).result;
  };
  EXPECT_EQ(std::get<double>(negated("_Float16", 0.1)), -0.0999755859375);
  EXPECT_EQ(std::get<double>(negated("__bf16", 0.1)), -0.10009765625);
  EXPECT_EQ(std::get<Complex>(negated("float _Complex", 1.0 - 2i)), -1.0 + 2i);
  EXPECT_EQ(std::get<UInt128>(negated("unsigned __int128", 1)), UInt128(UINT64_MAX, UINT64_MAX));
  EXPECT_TRUE(failsWith(bad, {"-65504 to 65504"}, [&] { negated("_Float16", 65520); }));
  EXPECT_TRUE(failsWith(bad, {"1+2j does not fit"}, [&] { negated("float", 1.0 + 2i); }));
  // IR's integers take either sign.
  const Caller ir =
      compile("define i128 @f(i128 %x, half %h, ptr %p) { store half %h, ptr %p\n ret i128 %x }");
  const Array half = Array::zeros(Kind::Float16, 1);
  EXPECT_EQ(std::get<Int128>(ir({{"x", UInt128(UINT64_MAX, 5)}, {"h", 1}, {"p", half}}).result),
            Int128(-1, 5));
  EXPECT_EQ(half.as(Kind::UInt16).elements<std::uint16_t>()[0], 0x3c00);
}

TEST_P(SameCall, ArraysOfComplexAndWideNumbers) {
  const Caller call =
      compile(R"(void f(int n, const float _Complex x[n], __int128 w[n], double _Complex y[n]) {
    while (n--) y[n] = x[n] * (double)w[n], w[n] <<= 64; })");
  std::vector<std::complex<float>> x{{1, 2}, {3, 4}};
  std::vector<Int128> w{{0, 2}, {0, 3}};
  const CallResult done = call({{"x", Array::view(x)}, {"w", Array::view(w)}});
  EXPECT_EQ(done.outputs.at("y").elements<Complex>()[1], 9.0 + 12i);
  EXPECT_EQ(w[1], Int128(3, 0));
  EXPECT_TRUE(failsWith(bad, {"complex64", "holds float32"}, [&] {
    call({{"x", Array::view(x).as(Kind::Float32).withShape({2, 2})}, {"w", Array::view(w)}});
  }));
}

TEST_P(SameCall, ArraysOfStructs) {
  const Caller call = compile(std::string(particle) + R"(
    void f(int n, struct particle p[n], struct particle old[n]) {
      while (n--) old[n] = p[n], p[n].position[1] += __imag__ p[n].spin; })");
  std::vector<Particle> particles{{true, {1, 2}, {3, 4}}, {false, {5, 6}, {7, 8}}};
  const CallResult done = call({{"p", Array::view(particles)}});
  EXPECT_EQ(particles[1].position[1], 14);
  EXPECT_EQ(done.outputs.at("old").elements<Particle>()[1].position[1], 6);
  EXPECT_EQ(done.outputs.at("p").element().record->fields.at(2).offset, offsetof(Particle, spin));

  std::vector<std::array<double, 2>> others(2);
  EXPECT_TRUE(failsWith(bad, {"struct particle, of 32 bytes", "of 16 bytes"},
                        [&] { call({{"p", Array::view(others)}}); }));
  Array::view(particles).as(Kind::UInt8).elements<std::uint8_t>()[sizeof(Particle)] = 2;
  EXPECT_TRUE(failsWith(bad, {"neither 0 nor 1"}, [&] { call({{"p", Array::view(particles)}}); }));
}

TEST_P(SameCall, PointersInIrTakeStructs) {
  const Caller call = compile("define void @f(ptr %p) { %q = getelementptr i8, ptr %p, i64 16\n"
                              "store double 9.0, ptr %q\n ret void }");
  std::vector<Particle> particles(1);
  call({{"p", Array::view(particles)}});
  EXPECT_EQ(particles[0].position[1], 9);
}

TEST_P(SameCall, AStructSharesMemoryOnlyWithWhatItHolds) {
  std::vector<Particle> particles{{true, {1, 2}, {3, 4}}};
  const auto run = [&](const std::string &type, Kind kind) {
    return compile(std::string(particle) + "double f(struct particle *p, const " + type +
                   " *x) { p->position[0] = 7; return *x; }")(
        {{"p", Array::view(particles)}, {"x", Array::view(particles[0].position).as(kind)}});
  };
  EXPECT_EQ(std::get<double>(run("double", Kind::Float64).result), 7);
  EXPECT_TRUE(failsWith(bad, {"struct particle and long"}, [&] { run("long", Kind::Int64); }));
}

TEST_P(SameCall, ConstantsOfEveryKind) {
  // The last complex number is passed in memory.
  const Caller call = compile(R"(struct p { char k; double v; };
    double _Complex f(__int128 w, _Float16 h, __bf16 b, float _Complex a, double _Complex c, double _Complex d,
                      double _Complex e, const struct p t[2], const float _Complex u[1]) {
      e += 1;
      return (double)(w >> 64) + (double)h + (double)b + a + c + d + e + t[1].k + t[1].v + u[0];
    })",
                              {{"const", "w=0x20000000000000000"},
                               {"const", "h=0.5"},
                               {"const", "b=0.25"},
                               {"const", "a=1+2j"},
                               {"const", "c=10+20j"},
                               {"const", "e=100+200j"},
                               {"const", "t=[{1, 2}, {v=1000, k=3}]"},
                               {"const", "u=[2000j]"}});
  EXPECT_EQ(std::get<Complex>(call({{"d", 0}}).result), 1117.75 + 2222i);
  EXPECT_TRUE(failsWith(bad, {"a=1+2j"}, [&] { call({{"d", 0}, {"a", 1}}); }));
}

} // namespace
} // namespace lanewise
