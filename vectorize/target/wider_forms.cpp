#include "vectorize/target/wider_forms.hpp"

#include <llvm/IR/IntrinsicsX86.h>

#include <array>

using namespace llvm;
using namespace llvm::Intrinsic;

namespace lanewise::vectorize::native {
namespace {

/// For 128, 256 and 512 bits.
using Forms = std::array<ID, 3>;

constexpr auto laneWise = std::to_array<Forms>({
    {x86_sse2_pavg_b, x86_avx2_pavg_b, x86_avx512_pavg_b_512},
    {x86_sse2_pavg_w, x86_avx2_pavg_w, x86_avx512_pavg_w_512},
    {x86_sse2_pmadd_wd, x86_avx2_pmadd_wd, x86_avx512_pmaddw_d_512},
    {x86_ssse3_pmadd_ub_sw_128, x86_avx2_pmadd_ub_sw, x86_avx512_pmaddubs_w_512},
    {x86_sse2_pmulh_w, x86_avx2_pmulh_w, x86_avx512_pmulh_w_512},
    {x86_sse2_pmulhu_w, x86_avx2_pmulhu_w, x86_avx512_pmulhu_w_512},
    {x86_ssse3_pmul_hr_sw_128, x86_avx2_pmul_hr_sw, x86_avx512_pmul_hr_sw_512},
    {x86_sse2_psad_bw, x86_avx2_psad_bw, x86_avx512_psad_bw_512},
    {x86_sse2_packsswb_128, x86_avx2_packsswb, x86_avx512_packsswb_512},
    {x86_sse2_packssdw_128, x86_avx2_packssdw, x86_avx512_packssdw_512},
    {x86_sse2_packuswb_128, x86_avx2_packuswb, x86_avx512_packuswb_512},
    {x86_sse41_packusdw, x86_avx2_packusdw, x86_avx512_packusdw_512},
    {x86_ssse3_pshuf_b_128, x86_avx2_pshuf_b, x86_avx512_pshuf_b_512},
    {x86_sse_min_ps, x86_avx_min_ps_256, x86_avx512_min_ps_512},
    {x86_sse_max_ps, x86_avx_max_ps_256, x86_avx512_max_ps_512},
    {x86_sse2_min_pd, x86_avx_min_pd_256, x86_avx512_min_pd_512},
    {x86_sse2_max_pd, x86_avx_max_pd_256, x86_avx512_max_pd_512},
    {x86_sse2_cvtps2dq, x86_avx_cvt_ps2dq_256, x86_avx512_mask_cvtps2dq_512},
    {x86_sse2_cvttps2dq, x86_avx_cvtt_ps2dq_256, x86_avx512_mask_cvttps2dq_512},
    {x86_ssse3_psign_b_128, x86_avx2_psign_b},
    {x86_ssse3_psign_w_128, x86_avx2_psign_w},
    {x86_ssse3_psign_d_128, x86_avx2_psign_d},
    {x86_ssse3_phadd_w_128, x86_avx2_phadd_w},
    {x86_ssse3_phadd_d_128, x86_avx2_phadd_d},
    {x86_ssse3_phadd_sw_128, x86_avx2_phadd_sw},
    {x86_ssse3_phsub_w_128, x86_avx2_phsub_w},
    {x86_ssse3_phsub_d_128, x86_avx2_phsub_d},
    {x86_ssse3_phsub_sw_128, x86_avx2_phsub_sw},
    {x86_sse3_hadd_ps, x86_avx_hadd_ps_256},
    {x86_sse3_hadd_pd, x86_avx_hadd_pd_256},
    {x86_sse3_hsub_ps, x86_avx_hsub_ps_256},
    {x86_sse3_hsub_pd, x86_avx_hsub_pd_256},
    {x86_sse3_addsub_ps, x86_avx_addsub_ps_256},
    {x86_sse3_addsub_pd, x86_avx_addsub_pd_256},
    {x86_sse41_pblendvb, x86_avx2_pblendvb},
    {x86_sse41_blendvps, x86_avx_blendv_ps_256},
    {x86_sse41_blendvpd, x86_avx_blendv_pd_256},
    {x86_sse41_round_ps, x86_avx_round_ps_256},
    {x86_sse41_round_pd, x86_avx_round_pd_256},
    {x86_sse_rcp_ps, x86_avx_rcp_ps_256},
    {x86_sse_rsqrt_ps, x86_avx_rsqrt_ps_256},
});

constexpr auto shifts = std::to_array<Forms>({
    {x86_sse2_psll_w, x86_avx2_psll_w, x86_avx512_psll_w_512},
    {x86_sse2_psll_d, x86_avx2_psll_d, x86_avx512_psll_d_512},
    {x86_sse2_psll_q, x86_avx2_psll_q, x86_avx512_psll_q_512},
    {x86_sse2_psrl_w, x86_avx2_psrl_w, x86_avx512_psrl_w_512},
    {x86_sse2_psrl_d, x86_avx2_psrl_d, x86_avx512_psrl_d_512},
    {x86_sse2_psrl_q, x86_avx2_psrl_q, x86_avx512_psrl_q_512},
    {x86_sse2_psra_w, x86_avx2_psra_w, x86_avx512_psra_w_512},
    {x86_sse2_psra_d, x86_avx2_psra_d, x86_avx512_psra_d_512},
    {x86_sse2_pslli_w, x86_avx2_pslli_w, x86_avx512_pslli_w_512},
    {x86_sse2_pslli_d, x86_avx2_pslli_d, x86_avx512_pslli_d_512},
    {x86_sse2_pslli_q, x86_avx2_pslli_q, x86_avx512_pslli_q_512},
    {x86_sse2_psrli_w, x86_avx2_psrli_w, x86_avx512_psrli_w_512},
    {x86_sse2_psrli_d, x86_avx2_psrli_d, x86_avx512_psrli_d_512},
    {x86_sse2_psrli_q, x86_avx2_psrli_q, x86_avx512_psrli_q_512},
    {x86_sse2_psrai_w, x86_avx2_psrai_w, x86_avx512_psrai_w_512},
    {x86_sse2_psrai_d, x86_avx2_psrai_d, x86_avx512_psrai_d_512},
});

} // namespace

WiderForm widerFormOf(const TargetDescription &target, ID id, unsigned calls, bool hasFixedCount) {
  const auto holdsIt = [&](const Forms &forms) { return is_contained(forms, id); };
  const bool isShift = any_of(shifts, holdsIt);
  const ArrayRef<Forms> table = isShift ? ArrayRef<Forms>(shifts) : ArrayRef<Forms>(laneWise);
  const Forms *forms = find_if(table, holdsIt);
  if (forms == table.end() || !target.avx2 || (isShift && !hasFixedCount))
    return {id};
  WiderForm form{id, 1, isShift};
  for (size_t size = find(*forms, id) - forms->begin() + 1;
       size < forms->size() && (*forms)[size] && 2 * form.copies <= calls &&
       TargetDescription::blockBits << size <= target.vectorBits;
       ++size)
    form = {(*forms)[size], 2 * form.copies, isShift};
  return form;
}

Recipe *callWiderForm(Builder &build, const WiderForm &form, Type *type, Recipes operands) {
  constexpr std::int64_t currentRounding = 4;
  const bool converts =
      is_contained<ID>({x86_avx512_mask_cvtps2dq_512, x86_avx512_mask_cvttps2dq_512}, form.id);
  const bool compares = is_contained<ID>(
      {x86_avx512_min_ps_512, x86_avx512_max_ps_512, x86_avx512_min_pd_512, x86_avx512_max_pd_512},
      form.id);
  if (form.copies > 1 && converts)
    operands.append({build.zero(type), build.integer(build.intType(16), -1)});
  if (form.copies > 1 && (converts || compares))
    operands.push_back(build.integer(build.intType(32), currentRounding));
  return build.intrinsic(form.id, operands, type);
}

} // namespace lanewise::vectorize::native
