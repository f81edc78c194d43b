// Swaps neighbours among lanes that were loaded under the same mask. The back end folds the load
// into the shuffle, which then reads lanes that should be zero (llvm-project#178888,
// llvm-project#178411).
// args: n=40; x[16*n]=rand(1,1000); masks[n]=rand(0,2**16-1); out[16*n]
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX512F__
#include <immintrin.h>
#endif

void masked_load_then_swap(size_t n, const int32_t *restrict x, const uint16_t *restrict masks,
                           int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
#ifdef __AVX512F__
    __m512i loaded = _mm512_maskz_loadu_epi32(masks[i], x + 16 * i);
    _mm512_storeu_si512(out + 16 * i, _mm512_maskz_shuffle_epi32(masks[i], loaded, _MM_PERM_CDAB));
#else
    for (int k = 0; k < 16; k++)
      out[16 * i + k] = masks[i] >> k & masks[i] >> (k ^ 1) & 1 ? x[16 * i + (k ^ 1)] : 0;
#endif
  }
}
