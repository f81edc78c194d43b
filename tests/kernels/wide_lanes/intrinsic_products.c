// Sums of products, shifted by a run-time count and packed.
// args: n=300; shift=3; a[8*n]=rand(-999,999); b[8*n]=rand(-999,999); out[8*n]
// expect: wider vectors
// intrinsics: avx512
// overlap: never
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

void intrinsic_products(int n, int shift, const int16_t *a, const int16_t *b, int16_t *out) {
#ifdef __SSE2__
  for (int i = 0; i < 8 * n; i += 8) {
    __m128i x = _mm_loadu_si128((const __m128i *)(a + i));
    __m128i y = _mm_loadu_si128((const __m128i *)(b + i));
    __m128i sums = _mm_madd_epi16(x, y);
    __m128i small = _mm_sra_epi32(sums, _mm_cvtsi32_si128(shift));
    _mm_storeu_si128((__m128i *)(out + i), _mm_packs_epi32(small, _mm_srai_epi32(sums, shift + 1)));
  }
#else
  for (int i = 0; i < 8 * n; i += 8) {
    int sums[4];
    for (int k = 0; k < 4; k++)
      sums[k] = a[i + 2 * k] * b[i + 2 * k] + a[i + 2 * k + 1] * b[i + 2 * k + 1];
    for (int k = 0; k < 8; k++) {
      int v = sums[k % 4] >> (shift + k / 4);
      out[i + k] = v < -32768 ? -32768 : v > 32767 ? 32767 : v;
    }
  }
#endif
}
