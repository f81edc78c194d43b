// Stores one lane of a narrowed vector under a constant mask. The back end stores the lane at its
// old width (llvm-project#179853).
// args: n=100; x[8*n]=rand(0,2**16-1); out[8*n]=rand(0,2**8-1)
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX512BW__
#include <immintrin.h>
#endif

void store_one_high_byte(size_t n, const uint16_t *restrict x, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
#ifdef __AVX512BW__
    __m128i high = _mm_srli_epi16(_mm_loadu_si128((const __m128i *)x + i), 8);
    _mm_mask_storeu_epi8(out + 8 * i, 4, _mm_cvtepi16_epi8(high));
#else
    out[8 * i + 2] = x[8 * i + 2] >> 8;
#endif
  }
}
