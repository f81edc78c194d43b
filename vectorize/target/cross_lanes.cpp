#include "vectorize/target/cross_lanes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;
using namespace llvm::Intrinsic;

namespace lanewise::vectorize {
namespace {

using enum CrossLane::Term;
using Target = TargetDescription;

constexpr CrossLane::Lane u8{8, false}, s8{8, true}, u16{16, false}, s16{16, true}, s32{32, true},
    u64{64, false};

constexpr CrossLane accumulating(CrossLane row, bool Target::*needs, bool isNeon = false) {
  row.accumulates = true;
  row.needs = needs;
  row.isNeon = isNeon;
  return row;
}

constexpr CrossLane saturating(CrossLane row, bool Target::*needs = nullptr) {
  row.saturates = true;
  row.needs = needs;
  return row;
}

constexpr CrossLane shifting(CrossLane row, unsigned shift, bool rounds,
                             bool Target::*needs = nullptr) {
  row.shift = shift;
  row.bias = rounds ? 1 << (shift - 1) : 0;
  row.needs = needs;
  return row;
}

constexpr std::array table{
    CrossLane{"psadbw",
              Distance,
              u8,
              u8,
              u64,
              {x86_sse2_psad_bw, x86_avx2_psad_bw, x86_avx512_psad_bw_512}},
    accumulating({"vpdpbusd",
                  Product,
                  u8,
                  s8,
                  s32,
                  {x86_avx512_vpdpbusd_128, x86_avx512_vpdpbusd_256, x86_avx512_vpdpbusd_512}},
                 &Target::mixedDotProduct),
    accumulating({"usdot", Product, u8, s8, s32, {aarch64_neon_usdot}}, &Target::mixedDotProduct,
                 true),
    accumulating({"udot", Product, u8, u8, s32, {aarch64_neon_udot}}, &Target::likeDotProduct,
                 true),
    accumulating({"sdot", Product, s8, s8, s32, {aarch64_neon_sdot}}, &Target::likeDotProduct,
                 true),
    saturating({"pmaddubsw",
                Product,
                u8,
                s8,
                s16,
                {x86_ssse3_pmadd_ub_sw_128, x86_avx2_pmadd_ub_sw, x86_avx512_pmaddubs_w_512}},
               &Target::byteShuffle),
    CrossLane{"pmaddwd",
              Product,
              s16,
              s16,
              s32,
              {x86_sse2_pmadd_wd, x86_avx2_pmadd_wd, x86_avx512_pmaddw_d_512}},
    shifting({"pavgb",
              Sum,
              u8,
              u8,
              u8,
              {x86_sse2_pavg_b, x86_avx2_pavg_b, x86_avx512_pavg_b_512},
              Work::VectorAdd},
             1, true),
    shifting({"pavgw",
              Sum,
              u16,
              u16,
              u16,
              {x86_sse2_pavg_w, x86_avx2_pavg_w, x86_avx512_pavg_w_512},
              Work::VectorAdd},
             1, true),
    shifting({"pmulhrsw",
              Product,
              s16,
              s16,
              s16,
              {x86_ssse3_pmul_hr_sw_128, x86_avx2_pmul_hr_sw, x86_avx512_pmul_hr_sw_512}},
             15, true, &Target::byteShuffle),
    shifting({"pmulhuw",
              Product,
              u16,
              u16,
              u16,
              {x86_sse2_pmulhu_w, x86_avx2_pmulhu_w, x86_avx512_pmulhu_w_512}},
             16, false),
    shifting({"pmulhw",
              Product,
              s16,
              s16,
              s16,
              {x86_sse2_pmulh_w, x86_avx2_pmulh_w, x86_avx512_pmulh_w_512}},
             16, false),
    saturating({"paddusb", Sum, u8, u8, u8, {uadd_sat}, Work::VectorAdd}),
    saturating({"paddsb", Sum, s8, s8, s8, {sadd_sat}, Work::VectorAdd}),
    saturating({"paddusw", Sum, u16, u16, u16, {uadd_sat}, Work::VectorAdd}),
    saturating({"paddsw", Sum, s16, s16, s16, {sadd_sat}, Work::VectorAdd}),
    saturating({"psubusb", Difference, u8, u8, u8, {usub_sat}, Work::VectorAdd}),
    saturating({"psubsb", Difference, s8, s8, s8, {ssub_sat}, Work::VectorAdd}),
    saturating({"psubusw", Difference, u16, u16, u16, {usub_sat}, Work::VectorAdd}),
    saturating({"psubsw", Difference, s16, s16, s16, {ssub_sat}, Work::VectorAdd}),
    saturating({"packuswb",
                Pack,
                s16,
                s16,
                u8,
                {x86_sse2_packuswb_128, x86_avx2_packuswb, x86_avx512_packuswb_512},
                Work::Shuffle}),
    saturating({"packsswb",
                Pack,
                s16,
                s16,
                s8,
                {x86_sse2_packsswb_128, x86_avx2_packsswb, x86_avx512_packsswb_512},
                Work::Shuffle}),
    saturating({"packusdw",
                Pack,
                s32,
                s32,
                u16,
                {x86_sse41_packusdw, x86_avx2_packusdw, x86_avx512_packusdw_512},
                Work::Shuffle},
               &Target::blends),
    saturating({"packssdw",
                Pack,
                s32,
                s32,
                s16,
                {x86_sse2_packssdw_128, x86_avx2_packssdw, x86_avx512_packssdw_512},
                Work::Shuffle}),
};

} // namespace

ID CrossLane::formFor(unsigned bits) const {
  return forms[forms[1] ? Log2_32(bits / TargetDescription::blockBits) : 0];
}

Value *CrossLane::apply(IRBuilderBase &ir, ArrayRef<Value *> operands) const {
  const unsigned bits = operands.front()->getType()->getPrimitiveSizeInBits();
  const auto typeOf = [&](Lane lane) {
    return FixedVectorType::get(ir.getIntNTy(lane.bits), bits / lane.bits);
  };
  SmallVector<Value *, 3> typed;
  for (Value *operand : operands) {
    Type *type = typeOf(accumulates && typed.empty() ? result : left);
    typed.push_back(ir.CreateBitCast(operand, type));
  }
  return ir.CreateIntrinsic(typeOf(result), formFor(bits), typed);
}

ArrayRef<CrossLane> crossLaneTable() { return table; }

const CrossLane *crossLaneOf(ID intrinsic) {
  const auto *row =
      find_if(table, [&](const CrossLane &each) { return is_contained(each.forms, intrinsic); });
  return row == table.end() || !isTargetIntrinsic(intrinsic) ? nullptr : row;
}

const CrossLane *findCrossLane(const TargetDescription &target, CrossLane::Term term,
                               CrossLane::Lane left, CrossLane::Lane right, unsigned resultBits,
                               unsigned shift) {
  const auto *row = find_if(table, [&](const CrossLane &each) {
    return each.isOn(target) && each.term == term && each.left == left && each.right == right &&
           each.result.bits == resultBits && each.shift == shift;
  });
  return row == table.end() ? nullptr : row;
}

} // namespace lanewise::vectorize
