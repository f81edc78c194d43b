// Clamps floats and rounds them to integers.
// args: n=300; x[4*n]=rand(-300.0,300.0); out[4*n]
// expect: wider vectors
// intrinsics: avx512
// overlap: never
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

void intrinsic_rounding(int n, const float *x, int32_t *out) {
#ifdef __SSE2__
  for (int i = 0; i < 4 * n; i += 4) {
    __m128 v = _mm_min_ps(_mm_max_ps(_mm_loadu_ps(x + i), _mm_set1_ps(-99)), _mm_set1_ps(200));
    _mm_storeu_si128((__m128i *)(out + i), _mm_cvtps_epi32(v));
  }
#else
  for (int i = 0; i < 4 * n; i++) {
    float v = x[i] > -99 ? x[i] : -99;
    out[i] = (int32_t)__builtin_rintf(v < 200 ? v : 200);
  }
#endif
}
