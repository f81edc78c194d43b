// A bit for each byte whose average with its neighbour is large.
// args: n=300; x[16*n+1]; out[n]
// expect: wider vectors
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

void intrinsic_bitmap(int n, const uint8_t *x, uint16_t *restrict out) {
#ifdef __SSE2__
  for (int i = 0; i < n; i++, x += 16) {
    __m128i here = _mm_loadu_si128((const __m128i *)x);
    out[i] = _mm_movemask_epi8(_mm_avg_epu8(here, _mm_loadu_si128((const __m128i *)(x + 1))));
  }
#else
  for (int i = 0; i < n; i++, x += 16) {
    unsigned bits = 0;
    for (int k = 0; k < 16; k++)
      bits |= (x[k] + x[k + 1] + 1u) >> 8 << k;
    out[i] = bits;
  }
#endif
}
