#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

#include <array>
#include <numeric>

namespace lanewise {
namespace {

TEST(MaskedLoad, OfTheSourceStaysAheadOfAStore) {
  const Module module = Engine().compile(R"(
define void @take(ptr %from, ptr %to, i32 %bits) {
  %nibble = trunc i32 %bits to i4
  %mask = bitcast i4 %nibble to <4 x i1>
  %old = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %from, <4 x i1> %mask,
                                                   <4 x i32> poison)
  store <4 x i32> zeroinitializer, ptr %from, align 4
  %taken = select <4 x i1> %mask, <4 x i32> %old, <4 x i32> splat (i32 -1)
  store <4 x i32> %taken, ptr %to, align 4
  ret void
})");
  std::array from{1, 2, 3, 4};
  std::array<int, 4> to{};
  module.function<void(int *, int *, int)>("take")(from.data(), to.data(), 0b0101);
  EXPECT_THAT(to, testing::ElementsAre(1, -1, 3, -1));
}

TEST(MaskedLoad, OfSeveralRegistersSkipsOneWhoseMaskIsFalse) {
  const char *source = R"(
define void @take(ptr %a, ptr %b, ptr %keys) {
  %key = load <12 x i32>, ptr %keys, align 4
  %wanted = icmp eq <12 x i32> %key, zeroinitializer
  %mask = and <12 x i1> %wanted,
      <i1 1, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 0>
  %x = call <12 x i32> @llvm.masked.load.v12i32.p0(ptr align 4 %a, <12 x i1> %mask,
                                                   <12 x i32> splat (i32 -1))
  %y = call <12 x i32> @llvm.masked.load.v12i32.p0(ptr align 4 %b, <12 x i1> %mask,
                                                   <12 x i32> zeroinitializer)
  store <12 x i32> %x, ptr %a, align 4
  store <12 x i32> %y, ptr %b, align 4
  ret void
})";
  const Module module = Engine().compile(source, {{"cpu", "x86-64-v3"}, {"vectorizer", "none"}});
  std::array a{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  std::array b = a;
  std::array<int, 12> keys{1};
  module.function<void(int *, int *, int *)>("take")(a.data(), b.data(), keys.data());
  EXPECT_THAT(a, testing::ElementsAre(-1, 2, -1, -1, -1, -1, 7, 8, -1, -1, -1, -1));
  EXPECT_THAT(b, testing::ElementsAre(0, 2, 0, 0, 0, 0, 7, 8, 0, 0, 0, 0));
}

TEST(MaskedStore, KeepsAMaskThatWasAlsoCounted) {
  const char *source = R"(
void keep(unsigned long n, const int *restrict a, const int *restrict c, int *restrict x) {
  unsigned long k = 0;
  for (unsigned long i = 0; i < n; i++) {
    x[k] = c[i];
    k += ((int)i & 3) || a[i] == (int)i;
  }
})";
  const char *cpu = __builtin_cpu_supports("x86-64-v4") ? "x86-64-v4" : "native";
  const Module module = Engine().compile(
      source, {{"cpu", cpu}, {"width", "8"}, {"interleave", "2"}, {"tail", "scalar"}});
  std::array<int, 16> a{};
  std::array<int, 16> c{};
  std::iota(c.begin(), c.end(), 0);
  std::array<int, 16> x{};
  module.function<void(std::size_t, int *, int *, int *)>("keep")(c.size(), a.data(), c.data(),
                                                                  x.data());
  EXPECT_THAT(x, testing::ElementsAre(0, 1, 2, 3, 5, 6, 7, 9, 10, 11, 13, 14, 15, 0, 0, 0));
}

TEST(MaskedStore, OfOneTruncatedLaneWritesThatLaneAlone) {
  const Module module = Engine().compile(R"(
define void @put(ptr %from, ptr %to) {
  %wide = load <4 x i32>, ptr %from, align 4
  %narrow = trunc <4 x i32> %wide to <4 x i16>
  call void @llvm.masked.store.v4i16.p0(<4 x i16> %narrow, ptr align 2 %to,
                                        <4 x i1> <i1 0, i1 1, i1 0, i1 0>)
  ret void
})");
  std::array from{1, 2, 3, 4};
  std::array<short, 4> to{9, 9, 9, 9};
  module.function<void(int *, short *)>("put")(from.data(), to.data());
  EXPECT_THAT(to, testing::ElementsAre(9, 2, 9, 9));
}

} // namespace
} // namespace lanewise
