// Branches on a mask of sign bits, and stores under it in the next block. Merging the mask into
// `vpmovmskb` left that block without it (llvm-project#174871).
// args: n=40; x[16*n]=pick(1,5,9,-3); out[16*n]
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX512BW__
#include <immintrin.h>
#endif

void test_mask_then_use_it(size_t n, const int8_t *restrict x, int8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
#ifdef __AVX512BW__
    __m128i v = _mm_loadu_si128((const __m128i *)x + i);
    __mmask16 negative = _mm_movepi8_mask(v);
    if (negative & 0xfffe)
      _mm_mask_storeu_epi8(out + 16 * i, negative, v);
#else
    int any = 0;
    for (int k = 1; k < 16; k++)
      any |= x[16 * i + k] < 0;
    for (int k = 0; any && k < 16; k++)
      if (x[16 * i + k] < 0)
        out[16 * i + k] = x[16 * i + k];
#endif
  }
}
