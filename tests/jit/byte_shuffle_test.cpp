// Wide shuffles of computed bytes, on many of which LLVM's AVX-512 back end would never end.
#include <lanewise/lanewise.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <unistd.h>

#include <numeric>
#include <random>

namespace lanewise {
namespace {

using Mask = std::vector<unsigned>;
using Bytes = std::vector<std::uint8_t>;

struct Shape {
  unsigned sourceLength;
  unsigned resultLength;
  /// Neighbours change places first, in a shuffle of their own.
  unsigned swapped;
};

std::ostream &operator<<(std::ostream &stream, const Shape &shape) {
  return stream << shape.sourceLength << "to" << shape.resultLength
                << (shape.swapped ? "AfterSwaps" : "");
}

/// Picks blocks at random, and takes each of their bytes twice.
Mask randomMask(const Shape &shape, std::mt19937 &random) {
  const unsigned block = 4U << random() % 3;
  Mask mask;
  while (mask.size() < shape.resultLength) {
    const unsigned start = random() % (shape.sourceLength / block) * block;
    for (unsigned byte = 0; byte < 2 * block; ++byte)
      mask.push_back(start + byte / 2);
  }
  mask.resize(shape.resultLength);
  return mask;
}

std::string functionOf(const Shape &shape, const Mask &mask, std::size_t number) {
  Mask swaps;
  for (unsigned byte = 0; byte < shape.sourceLength; ++byte)
    swaps.push_back(byte ^ shape.swapped);
  return fmt::format(R"(define void @f{0}(ptr %in, ptr %out) "min-legal-vector-width"="512" {{
  %a = load <{1} x i8>, ptr %in, align 1
  %b = add <{1} x i8> %a, splat (i8 7)
  %c = shufflevector <{1} x i8> %b, <{1} x i8> poison, <{1} x i32> <i32 {3}>
  %d = shufflevector <{1} x i8> %c, <{1} x i8> poison, <{2} x i32> <i32 {4}>
  store <{2} x i8> %d, ptr %out, align 1
  ret void
}}
)",
                     number, shape.sourceLength, shape.resultLength, fmt::join(swaps, ", i32 "),
                     fmt::join(mask, ", i32 "));
}

class ByteShuffle : public testing::TestWithParam<Shape> {
protected:
  void SetUp() override { alarm(120); }
  void TearDown() override { alarm(0); }
};

TEST_P(ByteShuffle, CompilesAndIsRight) {
  const Shape shape = GetParam();
  std::mt19937 random(shape.sourceLength + shape.resultLength);
  std::vector<Mask> masks;
  std::string source;
  while (masks.size() < 40) {
    masks.push_back(randomMask(shape, random));
    source += functionOf(shape, masks.back(), masks.size() - 1);
  }
  const Engine engine;
  for (const char *cpu : {"x86-64-v4", "icelake-server", "znver4"})
    for (const char *vectorizer : {"own", "none"})
      EXPECT_THAT(
          engine.emit(source, Format::Assembly, {{"cpu", cpu}, {"vectorizer", vectorizer}}).code,
          testing::HasSubstr("zmm"));

  const Module module = engine.compile(source);
  Bytes in(shape.sourceLength);
  std::iota(in.begin(), in.end(), 0);
  for (std::size_t number = 0; number < masks.size(); ++number) {
    Bytes wanted;
    for (const unsigned byte : masks[number])
      wanted.push_back((byte ^ shape.swapped) + 7);
    Bytes out(shape.resultLength);
    module.function<void(void *, void *)>(fmt::format("f{}", number))(in.data(), out.data());
    EXPECT_EQ(out, wanted) << number;
  }
}

INSTANTIATE_TEST_SUITE_P(Lengths, ByteShuffle,
                         testing::Values(Shape{64, 64, 0}, Shape{64, 64, 1}, Shape{48, 48, 0},
                                         Shape{32, 64, 0}, Shape{64, 32, 1}, Shape{64, 128, 0},
                                         Shape{96, 96, 1}, Shape{128, 128, 0}));

} // namespace
} // namespace lanewise
