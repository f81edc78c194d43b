// Masked ternary logic whose kept operand comes second and whose first comes from memory. Two of
// the back end's tables for reordering the operands are swapped (llvm-project#157929,
// llvm-project#209782).
// args: n=40; a[16*n]=rand(0,2**32-1); b[16*n]=rand(0,2**32-1); c[16*n]=rand(0,2**32-1)
// args: masks[n]=rand(0,2**16-1); out[16*n]
// intrinsics: avx512
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX512F__
#include <immintrin.h>
#endif

void masked_ternary_logic(size_t n, const uint32_t *restrict a, const uint32_t *restrict b,
                          const uint32_t *restrict c, const uint16_t *restrict masks,
                          uint32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
#ifdef __AVX512F__
    __m512i kept = _mm512_loadu_si512(c + 16 * i);
    __m512i other = _mm512_add_epi32(_mm512_loadu_si512(b + 16 * i), kept);
    __m512i mixed = _mm512_ternarylogic_epi32(_mm512_loadu_si512(a + 16 * i), kept, other, 0xca);
    _mm512_storeu_si512(out + 16 * i, _mm512_mask_mov_epi32(kept, masks[i], mixed));
#else
    for (size_t k = 16 * i; k < 16 * i + 16; k++)
      out[k] = masks[i] >> k % 16 & 1 ? (a[k] & c[k]) | (~a[k] & (b[k] + c[k])) : c[k];
#endif
  }
}
