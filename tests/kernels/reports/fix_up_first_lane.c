// Replaces the first lane by 1 under a mask. The upper lanes come from the second operand, and the
// back end took them from the first (llvm-project#179057).
// args: n=100; a[4*n]; b[4*n]; masks[n]=rand(0,1); out[4*n]
// intrinsics: avx512
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __AVX512F__
#include <immintrin.h>
#endif

void fix_up_first_lane(size_t n, const float *restrict a, const float *restrict b,
                       const uint8_t *restrict masks, float *restrict out) {
  for (size_t i = 0; i < n; i++) {
#ifdef __AVX512F__
    __m128i always_one = _mm_set1_epi32((int)0xaaaaaaaa);
    _mm_storeu_ps(out + 4 * i, _mm_mask_fixupimm_ss(_mm_loadu_ps(a + 4 * i), masks[i],
                                                    _mm_loadu_ps(b + 4 * i), always_one, 0));
#else
    memcpy(out + 4 * i, b + 4 * i, 4 * sizeof *b);
    out[4 * i] = masks[i] & 1 ? 1 : a[4 * i];
#endif
  }
}
