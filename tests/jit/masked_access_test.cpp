#include <lanewise/lanewise.hpp>

#include <gmock/gmock.h>

#include <array>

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
